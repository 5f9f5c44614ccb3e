package dev.silt.table.parquet;

import static org.apache.spark.sql.catalyst.util.DateTimeConstants.MICROS_PER_DAY;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/** The Spark type of a Parquet leaf column, and how its current value becomes a Catalyst value. */
record StoredValues(DataType type, Function<ColumnReader, Object> decoder) {
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    // Spark marks a file whose dates it wrote in the Julian calendar.
    private static final String JULIAN_DATES = "org.apache.spark.legacyDateTime";
    private static final String JULIAN_INT96 = "org.apache.spark.legacyINT96";

    static StoredValues of(PrimitiveType column, Map<String, String> footer) {
        LogicalTypeAnnotation annotation = column.getLogicalTypeAnnotation();
        if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
            return decimals(column, decimal.getPrecision(), decimal.getScale());
        }
        if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
            ToLongFunction<ColumnReader> micros = switch (timestamp.getUnit()) {
                case MILLIS -> reader -> Math.multiplyExact(reader.getLong(), 1000);
                case MICROS -> ColumnReader::getLong;
                case NANOS -> reader -> Math.floorDiv(reader.getLong(), 1000);
            };
            return timestamp.isAdjustedToUTC()
                    ? instants(micros, footer, JULIAN_DATES)
                    : new StoredValues(DataTypes.TimestampNTZType, micros::applyAsLong);
        }
        if (annotation instanceof DateLogicalTypeAnnotation) {
            return new StoredValues(
                    DataTypes.DateType,
                    footer.containsKey(JULIAN_DATES)
                            ? reader -> RebaseDateTime.rebaseJulianToGregorianDays(reader.getInteger())
                            : ColumnReader::getInteger);
        }
        return switch (column.getPrimitiveTypeName()) {
            case BOOLEAN -> new StoredValues(DataTypes.BooleanType, ColumnReader::getBoolean);
            case INT32 -> integers(annotation instanceof IntLogicalTypeAnnotation sized ? sized.getBitWidth() : 32);
            case INT64 -> new StoredValues(DataTypes.LongType, ColumnReader::getLong);
            case INT96 -> instants(reader -> int96Micros(reader.getBinary()), footer, JULIAN_INT96);
            case FLOAT -> new StoredValues(DataTypes.FloatType, ColumnReader::getFloat);
            case DOUBLE -> new StoredValues(DataTypes.DoubleType, ColumnReader::getDouble);
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                annotation == null
                        ? new StoredValues(
                                DataTypes.BinaryType,
                                reader -> reader.getBinary().getBytes())
                        : new StoredValues(DataTypes.StringType, reader -> string(reader.getBinary()));
        };
    }

    private static StoredValues integers(int bits) {
        return switch (bits) {
            case Byte.SIZE -> new StoredValues(DataTypes.ByteType, reader -> (byte) reader.getInteger());
            case Short.SIZE -> new StoredValues(DataTypes.ShortType, reader -> (short) reader.getInteger());
            default -> new StoredValues(DataTypes.IntegerType, ColumnReader::getInteger);
        };
    }

    private static StoredValues decimals(PrimitiveType column, int precision, int scale) {
        return new StoredValues(
                new DecimalType(precision, scale),
                switch (column.getPrimitiveTypeName()) {
                    case INT32 -> reader -> Decimal.createUnsafe(reader.getInteger(), precision, scale);
                    case INT64 -> reader -> Decimal.createUnsafe(reader.getLong(), precision, scale);
                    default ->
                        reader -> Decimal.apply(
                                new BigDecimal(new BigInteger(reader.getBinary().getBytes()), scale), precision, scale);
                });
    }

    private static StoredValues instants(ToLongFunction<ColumnReader> micros, Map<String, String> footer, String mark) {
        String zone = footer.getOrDefault("org.apache.spark.timeZone", "UTC");
        return new StoredValues(
                DataTypes.TimestampType,
                footer.containsKey(mark)
                        ? reader -> RebaseDateTime.rebaseJulianToGregorianMicros(zone, micros.applyAsLong(reader))
                        : micros::applyAsLong);
    }

    private static long int96Micros(Binary value) {
        ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long nanosOfDay = bytes.getLong();
        return (bytes.getInt() - JULIAN_DAY_OF_EPOCH) * MICROS_PER_DAY + nanosOfDay / 1000;
    }

    /** A view of the page, which is on the heap and is never reused. */
    private static UTF8String string(Binary value) {
        ByteBuffer bytes = value.toByteBuffer();
        return UTF8String.fromBytes(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    }
}
