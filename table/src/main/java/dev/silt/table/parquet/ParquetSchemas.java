package dev.silt.table.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.silt.core.schema.ValueKind;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spark's types in Parquet's standard forms. Everything but a map's key is optional. */
final class ParquetSchemas {
    private ParquetSchemas() {}

    static MessageType of(StructType schema) {
        return new MessageType("spark_schema", fields(schema));
    }

    private static Type[] fields(StructType struct) {
        return Arrays.stream(struct.fields()).map(ParquetSchemas::field).toArray(Type[]::new);
    }

    private static Type field(StructField field) {
        Type type = type(field.name(), field.dataType(), Repetition.OPTIONAL);
        return field.metadata().contains(RowFileWriter.FIELD_ID)
                ? type.withId((int) field.metadata().getLong(RowFileWriter.FIELD_ID))
                : type;
    }

    private static Type type(String name, DataType type, Repetition repetition) {
        if (type instanceof StructType struct) {
            return Types.buildGroup(repetition).addFields(fields(struct)).named(name);
        }
        if (type instanceof ArrayType array) {
            return Types.list(repetition)
                    .element(type("element", array.elementType(), Repetition.OPTIONAL))
                    .named(name);
        }
        if (type instanceof MapType map) {
            return Types.map(repetition)
                    .key(type("key", map.keyType(), Repetition.REQUIRED))
                    .value(type("value", map.valueType(), Repetition.OPTIONAL))
                    .named(name);
        }
        PrimitiveTypeName physical = physicalType(type);
        return Types.primitive(physical, repetition)
                .length(physical == FIXED_LEN_BYTE_ARRAY ? decimalBytes((DecimalType) type) : 0)
                .as(annotation(type))
                .named(name);
    }

    private static PrimitiveTypeName physicalType(DataType type) {
        return switch (ValueKind.of(type)) {
            case BOOLEAN -> BOOLEAN;
            case BYTE, SHORT, INT, DATE -> INT32;
            case LONG, TIMESTAMP, TIMESTAMP_NTZ -> INT64;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case STRING, BINARY -> BINARY;
            case DECIMAL -> {
                int precision = ((DecimalType) type).precision();
                yield precision <= 9 ? INT32 : precision <= 18 ? INT64 : FIXED_LEN_BYTE_ARRAY;
            }
            case NULL, STRUCT, ARRAY, MAP -> throw new IllegalArgumentException("No Parquet column holds " + type);
        };
    }

    private static @Nullable LogicalTypeAnnotation annotation(DataType type) {
        return switch (ValueKind.of(type)) {
            case BYTE -> LogicalTypeAnnotation.intType(Byte.SIZE, true);
            case SHORT -> LogicalTypeAnnotation.intType(Short.SIZE, true);
            case DATE -> LogicalTypeAnnotation.dateType();
            case TIMESTAMP -> LogicalTypeAnnotation.timestampType(true, MICROS);
            case TIMESTAMP_NTZ -> LogicalTypeAnnotation.timestampType(false, MICROS);
            case STRING -> LogicalTypeAnnotation.stringType();
            case DECIMAL ->
                LogicalTypeAnnotation.decimalType(((DecimalType) type).scale(), ((DecimalType) type).precision());
            default -> null;
        };
    }

    private static int decimalBytes(DecimalType type) {
        return BigInteger.TEN.pow(type.precision()).bitLength() / Byte.SIZE + 1;
    }
}
