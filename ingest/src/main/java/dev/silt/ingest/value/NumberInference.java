package dev.silt.ingest.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NullType;

/** The type of a numeric field once it has met one more number. */
final class NumberInference {
    /** Delta widens a BIGINT only to a decimal with this many digits before the point. */
    private static final int BIGINT_DIGITS = 20;

    private NumberInference() {}

    static DataType grow(JsonParser parser, DataType current, DataType inTable) throws IOException {
        try {
            return fits(parser, current) ? current : widen(parser, current, inTable instanceof NullType);
        } catch (IllegalArgumentException beyondEveryType) {
            return current;
        }
    }

    private static boolean fits(JsonParser parser, DataType type) throws IOException {
        try {
            Numbers.reader(type, Typing.INFERRED).read(parser);
            return true;
        } catch (IllegalArgumentException | ArithmeticException misfit) {
            return false;
        }
    }

    private static DataType widen(JsonParser parser, DataType current, boolean unsettled) throws IOException {
        boolean floating = current instanceof DoubleType || current instanceof FloatType;
        boolean integral = !floating && !(current instanceof DecimalType);
        boolean fraction = parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT;
        if (integral && Numbers.isLong(parser)) {
            return DataTypes.LongType;
        }
        if (integral && fraction && unsettled && Numbers.fitsDouble(parser)) {
            return DataTypes.DoubleType;
        }
        if (floating && !unsettled) {
            return DataTypes.DoubleType;
        }
        BigDecimal number = Numbers.exact(parser, Typing.INFERRED);
        int scale = 0;
        int wholeDigits = Math.max(BIGINT_DIGITS, number.precision() - number.scale());
        if (current instanceof DecimalType decimal) {
            scale = decimal.scale();
            wholeDigits = Math.max(wholeDigits, decimal.precision() - scale);
        }
        int spare = DecimalType.MAX_PRECISION() - wholeDigits;
        if (spare < scale) {
            return current;
        }
        scale = fraction || floating ? spare : scale;
        return new DecimalType(wholeDigits + scale, scale);
    }
}
