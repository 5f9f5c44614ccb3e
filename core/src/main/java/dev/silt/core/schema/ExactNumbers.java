package dev.silt.core.schema;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** Moves a number to another numeric type, or throws where that would round or overflow it. */
final class ExactNumbers {
    private ExactNumbers() {}

    static UnaryOperator<Object> converter(DataType from, DataType to) {
        ValueKind source = ValueKind.of(from);
        ValueKind target = ValueKind.of(to);
        if (source.isInteger() && target == ValueKind.LONG) {
            return value -> ((Number) value).longValue();
        }
        if (target == ValueKind.DOUBLE && source != ValueKind.LONG && source != ValueKind.DECIMAL) {
            return value -> ((Number) value).doubleValue();
        }
        return value -> {
            try {
                return fit(decimalOf(value), target, to);
            } catch (ArithmeticException | NumberFormatException e) {
                throw new ArithmeticException("The value " + value + " does not fit " + to.sql() + " without loss");
            }
        };
    }

    /** A floating-point number stands for its printed digits, since those are what its source wrote. */
    private static BigDecimal decimalOf(Object number) {
        if (number instanceof Decimal decimal) {
            return decimal.toJavaBigDecimal();
        }
        if (number instanceof Double || number instanceof Float) {
            return new BigDecimal(number.toString());
        }
        return BigDecimal.valueOf(((Number) number).longValue());
    }

    private static Object fit(BigDecimal number, ValueKind kind, DataType type) {
        return switch (kind) {
            case BYTE -> number.byteValueExact();
            case SHORT -> number.shortValueExact();
            case INT -> number.intValueExact();
            case LONG -> number.longValueExact();
            case FLOAT -> unlessRounded(number.floatValue(), number);
            case DOUBLE -> unlessRounded(number.doubleValue(), number);
            default -> {
                DecimalType decimal = (DecimalType) type;
                yield Decimal.apply(
                        number.setScale(decimal.scale(), RoundingMode.UNNECESSARY),
                        decimal.precision(),
                        decimal.scale());
            }
        };
    }

    private static Number unlessRounded(Number nearest, BigDecimal number) {
        if (new BigDecimal(nearest.doubleValue()).compareTo(number) != 0
                && decimalOf(nearest).compareTo(number) != 0) {
            throw new ArithmeticException();
        }
        return nearest;
    }
}
