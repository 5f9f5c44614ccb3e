package dev.silt.core.schema;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The one rule for how a stored type meets an incoming one. It widens only as Delta's typeWidening feature allows. */
public final class Widening {
    /** Holds both the whole numbers that a column has stored and the fractions that arrive later. */
    private static final DecimalType MIXED_NUMBERS = new DecimalType(38, 18);

    private static final int MAX_PRECISION = 38;

    private Widening() {}

    /**
     * The type that holds both: {@code stored} itself if it needs no change, and empty if there is none. Between
     * BIGINT, DOUBLE and DECIMAL(38,18), which inference picks by the values that it happens to see, not every value
     * fits; {@link Conversion} checks each one.
     */
    public static Optional<DataType> common(DataType stored, DataType incoming) {
        ValueKind storedKind = ValueKind.of(stored);
        ValueKind incomingKind = ValueKind.of(incoming);
        if (incomingKind == ValueKind.NULL) {
            return Optional.of(stored);
        }
        if (storedKind == ValueKind.NULL) {
            return Optional.of(incoming);
        }
        Optional<DataType> common;
        if (storedKind.isNumber() && incomingKind.isNumber()) {
            common = commonNumber(stored, incoming);
        } else if (storedKind == incomingKind) {
            common = commonOfOneKind(stored, incoming);
        } else if (EnumSet.of(storedKind, incomingKind).equals(EnumSet.of(ValueKind.DATE, ValueKind.TIMESTAMP_NTZ))) {
            common = Optional.of(DataTypes.TimestampNTZType);
        } else {
            common = Optional.empty();
        }
        return common.map(type -> type.equals(stored) ? stored : type);
    }

    /** The type as a table stores it: nullable throughout, and without the parts whose type is not known yet. */
    public static Optional<DataType> storable(DataType type) {
        return switch (ValueKind.of(type)) {
            case NULL -> Optional.empty();
            case STRING -> Optional.of(DataTypes.StringType);
            case ARRAY -> storable(((ArrayType) type).elementType()).map(element -> new ArrayType(element, true));
            case MAP -> {
                MapType map = (MapType) type;
                yield storable(map.keyType())
                        .flatMap(key -> storable(map.valueType()).map(value -> new MapType(key, value, true)));
            }
            case STRUCT -> {
                StructField[] fields = Arrays.stream(FieldNames.distinctFields((StructType) type))
                        .flatMap(field -> storableField(field).stream())
                        .toArray(StructField[]::new);
                yield fields.length == 0 ? Optional.empty() : Optional.of(new StructType(fields));
            }
            default -> Optional.of(type);
        };
    }

    private static Optional<StructField> storableField(StructField field) {
        return storable(field.dataType()).map(type -> new StructField(field.name(), type, true, field.metadata()));
    }

    private static Optional<DataType> commonOfOneKind(DataType stored, DataType incoming) {
        if (stored instanceof StructType struct) {
            return commonStruct(struct, (StructType) incoming);
        }
        if (stored instanceof ArrayType array) {
            return common(array.elementType(), ((ArrayType) incoming).elementType())
                    .map(element -> new ArrayType(element, array.containsNull()));
        }
        if (stored instanceof MapType map) {
            MapType other = (MapType) incoming;
            return common(map.keyType(), other.keyType())
                    .flatMap(key -> common(map.valueType(), other.valueType())
                            .map(value -> new MapType(key, value, map.valueContainsNull())));
        }
        return Optional.of(stored);
    }

    private static Optional<DataType> commonStruct(StructType stored, StructType incoming) {
        List<StructField> fields = new ArrayList<>(List.of(stored.fields()));
        for (StructField field : FieldNames.distinctFields(incoming)) {
            int ordinal = FieldNames.indexOf(stored, field.name());
            if (ordinal < 0) {
                storableField(field).ifPresent(fields::add);
                continue;
            }
            StructField known = fields.get(ordinal);
            Optional<DataType> type = common(known.dataType(), field.dataType());
            if (type.isEmpty()) {
                return type;
            }
            fields.set(ordinal, new StructField(known.name(), type.get(), known.nullable(), known.metadata()));
        }
        return Optional.of(new StructType(fields.toArray(StructField[]::new)));
    }

    private static Optional<DataType> commonNumber(DataType stored, DataType incoming) {
        ValueKind storedKind = ValueKind.of(stored);
        ValueKind incomingKind = ValueKind.of(incoming);
        if (storedKind.isInteger() && incomingKind.isInteger()) {
            return Optional.of(stored.defaultSize() >= incoming.defaultSize() ? stored : incoming);
        }
        if (storedKind.isFloatingPoint()) {
            if (incomingKind == ValueKind.DECIMAL && !incoming.equals(MIXED_NUMBERS)) {
                return Optional.empty();
            }
            boolean fitsFloat = incomingKind == ValueKind.FLOAT || incoming.defaultSize() <= Short.BYTES;
            return Optional.of(fitsFloat ? stored : DataTypes.DoubleType);
        }
        if (incomingKind.isFloatingPoint()) {
            // Delta widens every integer but BIGINT to DOUBLE.
            if (storedKind == ValueKind.LONG || stored.equals(MIXED_NUMBERS)) {
                return Optional.of(MIXED_NUMBERS);
            }
            return storedKind.isInteger() ? Optional.of(DataTypes.DoubleType) : Optional.empty();
        }
        return commonDecimal(stored, incoming);
    }

    private static Optional<DataType> commonDecimal(DataType stored, DataType incoming) {
        int scale = Math.max(scale(stored), scale(incoming));
        int storedDigits = wholeDigits(stored);
        if (!(stored instanceof DecimalType)) {
            if (scale == 0 && wholeDigits(incoming) < storedDigits) {
                return Optional.of(stored);
            }
            // The least that Delta lets an integer column become.
            storedDigits = stored instanceof LongType ? 20 : 10;
        }
        int precision = Math.max(storedDigits, wholeDigits(incoming)) + scale;
        return precision <= MAX_PRECISION ? Optional.of(new DecimalType(precision, scale)) : Optional.empty();
    }

    private static int scale(DataType exactNumber) {
        return exactNumber instanceof DecimalType decimal ? decimal.scale() : 0;
    }

    private static int wholeDigits(DataType exactNumber) {
        return switch (ValueKind.of(exactNumber)) {
            case BYTE -> 3;
            case SHORT -> 5;
            case INT -> 10;
            case LONG -> 19;
            default -> ((DecimalType) exactNumber).precision() - scale(exactNumber);
        };
    }
}
