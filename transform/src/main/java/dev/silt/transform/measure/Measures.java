package dev.silt.transform.measure;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;

/** The state that a group needs for its aggregates, and how they are read from it. */
public final class Measures {
    private static final int VARIANCE_ORDER = 2;

    private final Map<Measure, Attribute> states = new LinkedHashMap<>();
    private final List<Expression> doubts = new ArrayList<>();
    private final Attribute rows = stateOf(new Measure.Tally(Terms.TRUE));

    /** Whether the function's result can be kept current without the group's rows. */
    public static boolean canMerge(AggregateFunction function) {
        if (function instanceof Sum sum) {
            return isNumber(sum.child()) && !sum.evalContext().evalMode().equals(EvalMode.TRY());
        }
        if (function instanceof Average average) {
            return isNumber(average.child()) && !average.evalMode().equals(EvalMode.TRY());
        }
        return function instanceof Count
                || function instanceof Min
                || function instanceof Max
                || (function instanceof CentralMomentAgg moment && moment.momentOrder() == VARIANCE_ORDER);
    }

    /** Adds the state that a function needs, and returns its result over {@link #columns}. */
    public Expression add(AggregateFunction function) {
        if (function instanceof Count) {
            return countOf(Scala.stream(function.children()).toList());
        }
        Expression value = function.children().head();
        if (function instanceof Min || function instanceof Max) {
            return stateOf(new Measure.Extreme(value, function instanceof Min));
        }
        Expression count = countOf(List.of(value));
        Expression hasValues = new GreaterThan(count, Terms.number(0));
        if (function instanceof Sum) {
            return Terms.onlyIf(hasValues, sumOf(value, function.dataType(), hasValues));
        }
        if (function instanceof Average average) {
            Expression sum = sumOf(value, average.sumDataType(), hasValues);
            return Terms.onlyIf(hasValues, resultOf(average, List.of(sum, count)));
        }
        Expression size = Terms.cast(count, DataTypes.DoubleType);
        // Variance does not read the mean.
        return resultOf((CentralMomentAgg) function, List.of(size, Precise.ZERO, spreadOf(value, size, hasValues)));
    }

    public List<Measure> all() {
        return List.copyOf(states.keySet());
    }

    /** One for each measure. */
    public List<Attribute> columns() {
        return List.copyOf(states.values());
    }

    /** The column that counts the group's rows. */
    public Attribute rows() {
        return rows;
    }

    /** Whether a state that has been moved may give other results than the group's rows. */
    public Expression isDoubtful() {
        return Terms.any(doubts.stream().distinct());
    }

    private Expression countOf(List<Expression> values) {
        return stateOf(new Measure.Tally(
                Terms.all(values.stream().filter(Expression::nullable).map(IsNotNull::new))));
    }

    private Expression sumOf(Expression value, DataType type, Expression hasValues) {
        if (type instanceof DoubleType) {
            Precise sum = preciseSumOf(value, false);
            doubts.add(
                    new And(hasValues, DoubleDouble.call("isDoubtful", DataTypes.BooleanType, sum.high(), sum.loss())));
            return sum.high();
        }
        Attribute sum =
                stateOf(new Measure.Total(value.dataType() instanceof IntegralType ? Terms.cast(value, type) : value));
        doubts.add(new And(hasValues, new IsNull(sum)));
        return sum;
    }

    private Expression spreadOf(Expression value, Expression count, Expression hasValues) {
        Precise sum = preciseSumOf(value, false);
        Precise squares = preciseSumOf(value, true);
        Expression spread = DoubleDouble.call(
                "spread", DataTypes.DoubleType, count, sum.high(), sum.low(), squares.high(), squares.low());
        Expression isSound = DoubleDouble.call(
                "isSpreadSound",
                DataTypes.BooleanType,
                spread,
                count,
                sum.high(),
                sum.loss(),
                squares.high(),
                squares.loss());
        // The difference of two equal bounds is zero unless they are infinite or NaN.
        Expression isConstant = new EqualTo(
                new Subtract(stateOf(new Measure.Bound(value, false)), stateOf(new Measure.Bound(value, true))),
                Precise.ZERO);
        Expression ofRows = new Multiply(stateOf(new Measure.Variance(value)), count);
        Expression best = new If(isConstant, Precise.ZERO, new If(isSound, spread, ofRows));
        doubts.add(new And(hasValues, new IsNull(best)));
        return best;
    }

    private Precise preciseSumOf(Expression value, boolean ofSquares) {
        return Precise.in(stateOf(new Measure.PreciseTotal(Terms.cast(value, DataTypes.DoubleType), ofSquares)));
    }

    private Attribute stateOf(Measure measure) {
        return states.computeIfAbsent(
                measure, added -> Terms.column("state", added.ofRows().dataType(), true));
    }

    /** Spark's own last step, so that types, rounding and empty groups come out as they do there. */
    private static Expression resultOf(DeclarativeAggregate function, List<Expression> buffer) {
        return Terms.rebind(
                function.evaluateExpression(),
                Scala.stream(function.aggBufferAttributes()).toList(),
                buffer);
    }

    private static boolean isNumber(Expression value) {
        return value.dataType() instanceof NumericType;
    }
}
