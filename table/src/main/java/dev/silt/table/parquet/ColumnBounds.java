package dev.silt.table.parquet;

import dev.silt.core.schema.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A column's least and greatest value as JSON numbers or strings. Where they are inexact they err outwards. */
record ColumnBounds(Object min, Object max) {
    private static final int STRING_PREFIX = 32;
    private static final DateTimeFormatter MILLISECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS");

    /** Empty for a type that Delta keeps no bounds of, and for values that some reader would misread. */
    static Optional<ColumnBounds> of(DataType type, Statistics<?> column) {
        if (!column.hasNonNullValue()) {
            return Optional.empty();
        }
        Object min = bound(type, column.genericGetMin(), false);
        Object max = bound(type, column.genericGetMax(), true);
        return min == null || max == null ? Optional.empty() : Optional.of(new ColumnBounds(min, max));
    }

    private static @Nullable Object bound(DataType type, Object value, boolean upper) {
        return switch (ValueKind.of(type)) {
            case BYTE, SHORT, INT, LONG -> value;
            case FLOAT, DOUBLE -> {
                // A float is written with a double's digits, which stay true when its column is widened.
                double number = ((Number) value).doubleValue();
                yield Double.isFinite(number) ? number : null;
            }
            case DECIMAL -> {
                BigInteger unscaled = value instanceof Binary bytes
                        ? new BigInteger(bytes.getBytes())
                        : BigInteger.valueOf(((Number) value).longValue());
                yield new BigDecimal(unscaled, ((DecimalType) type).scale());
            }
            case DATE -> {
                LocalDate date = LocalDate.ofEpochDay((int) value);
                yield hasFourDigits(date.getYear()) ? date.toString() : null;
            }
            case TIMESTAMP -> timestamp((long) value, upper, "Z");
            case TIMESTAMP_NTZ -> timestamp((long) value, upper, "");
            case STRING -> string((Binary) value, upper);
            default -> null;
        };
    }

    private static @Nullable String timestamp(long micros, boolean upper, String zone) {
        long millis = Math.floorDiv(micros, 1000) + (upper && micros % 1000 != 0 ? 1 : 0);
        LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
        return hasFourDigits(time.getYear()) ? MILLISECONDS.format(time) + zone : null;
    }

    private static boolean hasFourDigits(int year) {
        return year >= 1 && year <= 9999;
    }

    private static @Nullable String string(Binary value, boolean upper) {
        UTF8String whole = UTF8String.fromBytes(value.getBytes());
        if (!whole.isValid()) {
            return null;
        }
        UTF8String prefix = whole.substring(0, STRING_PREFIX);
        if (!upper || prefix.numBytes() == whole.numBytes()) {
            return prefix.toString();
        }
        // Raising a prefix's last character puts it above every string that starts with that prefix.
        int[] points = prefix.toString().codePoints().toArray();
        for (int last = points.length - 1; last >= 0; last--) {
            if (points[last] < Character.MAX_CODE_POINT) {
                points[last] =
                        points[last] + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : points[last] + 1;
                return new String(points, 0, last + 1);
            }
        }
        return null;
    }
}
