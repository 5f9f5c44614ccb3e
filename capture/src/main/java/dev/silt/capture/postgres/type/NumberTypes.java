package dev.silt.capture.postgres.type;

import java.math.BigDecimal;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;

/** Integers, floats, numeric and money. */
public final class NumberTypes {
    static final ColumnType SMALLINT =
            new ColumnType(Schema.OPTIONAL_INT16_SCHEMA, (text, from, to) -> (short) digits(text, from, to));
    static final ColumnType INTEGER =
            new ColumnType(Schema.OPTIONAL_INT32_SCHEMA, (text, from, to) -> (int) digits(text, from, to));
    static final ColumnType BIGINT = new ColumnType(Schema.OPTIONAL_INT64_SCHEMA, NumberTypes::digits);
    static final ColumnType REAL = new ColumnType(
            Schema.OPTIONAL_FLOAT32_SCHEMA, (text, from, to) -> Float.valueOf(ColumnType.text(text, from, to)));
    static final ColumnType DOUBLE = new ColumnType(
            Schema.OPTIONAL_FLOAT64_SCHEMA, (text, from, to) -> Double.valueOf(ColumnType.text(text, from, to)));

    private static final int WIDEST_DECIMAL = 38;
    private static final int LONG_DIGITS = 18;
    private static final int MONEY_DIGITS = 19;

    private NumberTypes() {}

    /** How many decimals a numeric has, or a negative number if it is rounded before the point. */
    public static int declaredScale(int modifier) {
        // After a header of 4: the precision in the high half, and the scale in the low 11 bits, with a sign.
        return (modifier - 4) << 21 >> 21;
    }

    public static boolean isDecimal(int modifier) {
        return !numeric(modifier).equals(ColumnType.TEXT);
    }

    /** Text, unless Delta has a decimal for all its numbers. */
    static ColumnType numeric(int modifier) {
        if (modifier < 0) {
            return ColumnType.TEXT;
        }
        int declaredScale = declaredScale(modifier);
        int scale = Math.max(declaredScale, 0);
        int precision = Math.max(((modifier - 4) >> 16) - Math.min(declaredScale, 0), scale);
        if (precision > WIDEST_DECIMAL) {
            return ColumnType.TEXT;
        }
        return new ColumnType(decimal(precision, scale), (text, from, to) -> {
            // Postgres prints exactly as many decimals as the scale, and NaN as letters.
            return to - from <= LONG_DIGITS && text[from] != 'N'
                    ? BigDecimal.valueOf(digits(text, from, to), scale)
                    : new BigDecimal(ColumnType.text(text, from, to)).setScale(scale);
        });
    }

    static ColumnType money(int scale) {
        return new ColumnType(
                decimal(MONEY_DIGITS, scale), (text, from, to) -> BigDecimal.valueOf(digits(text, from, to), scale));
    }

    private static Schema decimal(int precision, int scale) {
        return Decimal.builder(scale)
                .parameter("connect.decimal.precision", Integer.toString(precision))
                .optional()
                .build();
    }

    /** The sign and all digits as one number, passing over points, commas and a currency sign. */
    static long digits(byte[] text, int from, int to) {
        long negated = 0;
        for (int index = from; index < to; index++) {
            int digit = text[index] - '0';
            if (digit >= 0) {
                negated = negated * 10 - digit;
            }
        }
        return text[from] == '-' ? negated : -negated;
    }
}
