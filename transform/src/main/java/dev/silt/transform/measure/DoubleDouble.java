package dev.silt.transform.measure;

import dev.silt.core.expression.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/**
 * Arithmetic on numbers that are the sum of two doubles, {@code high + low}, which hold 106 bits. Generated code calls it.
 * {@code high} alone is the nearest double.
 */
public final class DoubleDouble {
    /** A lost part below this share of a result cannot be seen in a double. */
    private static final double UNSEEN = 0x1p-60;

    /** What one addition may lose, as a share of its result. */
    private static final double PRECISION = 0x1p-102;

    /** A variance comes from a difference, and need only be as good as one from plain doubles. */
    private static final double VARIANCE_TOLERANCE = 0x1p-42;

    private DoubleDouble() {}

    public static double sumHigh(double high, double low, double otherHigh, double otherLow) {
        double rough = high + otherHigh;
        return Double.isFinite(rough) ? rough + ((low + otherLow) + roundoff(high, otherHigh)) : rough;
    }

    public static double sumLow(double high, double low, double otherHigh, double otherLow) {
        double rough = high + otherHigh;
        return Double.isFinite(rough) ? roundoff(rough, (low + otherLow) + roundoff(high, otherHigh)) : 0;
    }

    /** By how much the two parts of the sum may miss it. It is zero unless the terms span over 106 bits. */
    public static double sumLoss(double high, double low, double otherHigh, double otherLow) {
        return Math.abs(roundoff(low, otherLow)) + Math.abs(roundoff(low + otherLow, roundoff(high, otherHigh)));
    }

    public static double squareLow(double value) {
        return Math.fma(value, value, -(value * value));
    }

    /** An infinity or a NaN cannot be taken out of a sum again. */
    public static boolean isDoubtful(double high, double loss) {
        return !(Double.isFinite(high) && loss <= UNSEEN * Math.abs(high));
    }

    /** The sum of the squared distances from the mean. */
    public static double spread(double count, double sumHigh, double sumLow, double squaresHigh, double squaresLow) {
        if (count == 1 && Double.isFinite(sumHigh)) {
            return 0;
        }
        double meanHigh = sumHigh / count;
        double meanLow = (Math.fma(-meanHigh, count, sumHigh) + sumLow) / count;
        double productHigh = sumHigh * meanHigh;
        double productLow = Math.fma(sumHigh, meanHigh, -productHigh) + (sumHigh * meanLow + sumLow * meanHigh);
        return sumHigh(squaresHigh, squaresLow, -productHigh, -productLow);
    }

    /** It is not where the values are very close for their size, or far larger ones have left their traces in the sums. */
    public static boolean isSpreadSound(
            double spread, double count, double sum, double sumLoss, double squares, double squaresLoss) {
        double error = count == 1 ? 0 : PRECISION * squares + squaresLoss + 2 * Math.abs(sum / count) * sumLoss;
        return Double.isFinite(spread) && error <= VARIANCE_TOLERANCE * spread;
    }

    /** Knuth's: what {@code a + b} rounds away, exactly. */
    private static double roundoff(double a, double b) {
        double sum = a + b;
        double fromB = sum - a;
        return (a - (sum - fromB)) + (b - fromB);
    }

    static Expression call(String method, DataType result, Expression... arguments) {
        return new StaticInvoke(
                DoubleDouble.class,
                result,
                method,
                Scala.seq(List.of(arguments)),
                Scala.seq(List.of()),
                true,
                false,
                true,
                Option.empty());
    }
}
