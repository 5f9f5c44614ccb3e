package dev.silt.transform.measure;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Terms;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.NumericEvalContext;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/** One column of a group's state, which the group's changes can move without its other rows. */
public sealed interface Measure {
    /** The aggregate that gives the state from all rows of a group. */
    Expression ofRows();

    /** The aggregates of a group's changes that {@link #moved} needs. The first is the state of a new group. */
    List<Expression> ofChanges(Expression added);

    Expression moved(Expression state, List<Attribute> changes);

    /** Whether only the group's rows can tell the new state. */
    default Expression isLost(Expression state, List<Attribute> changes) {
        return Terms.FALSE;
    }

    /** How many rows meet a condition that is never null. */
    record Tally(Expression condition) implements Measure {
        @Override
        public Expression ofRows() {
            return count(condition);
        }

        @Override
        public List<Expression> ofChanges(Expression added) {
            return List.of(new Add(
                    count(new And(condition, added)), new UnaryMinus(count(new And(condition, new Not(added))))));
        }

        @Override
        public Expression moved(Expression state, List<Attribute> changes) {
            return new Add(state, changes.get(0));
        }

        private static Expression count(Expression condition) {
            return new Count(Scala.seq(List.of(Terms.onlyIf(condition, Terms.TRUE)))).toAggregateExpression();
        }
    }

    /**
     * The sum of longs or decimals. Changes may overflow where the group's rows do not, so that makes it null, and the rows
     * decide.
     */
    record Total(Expression value) implements Measure {
        /** Without the second setting, wide decimals would give up a digit after the point for one more before it. */
        private static final NumericEvalContext EXACT = new NumericEvalContext(EvalMode.TRY(), false);

        @Override
        public Expression ofRows() {
            return new Sum(Terms.orElse(value, zero())).toAggregateExpression();
        }

        @Override
        public List<Expression> ofChanges(Expression added) {
            // Spark rounds a decimal to 34 digits when it negates it.
            return List.of(unlessOverflow(new Subtract(sumIf(added), sumIf(new Not(added)), EXACT)));
        }

        @Override
        public Expression moved(Expression state, List<Attribute> changes) {
            return unlessOverflow(new Add(state, changes.get(0), EXACT));
        }

        private Expression sumIf(Expression condition) {
            return new Sum(Terms.orElse(Terms.onlyIf(condition, value), zero()), EXACT).toAggregateExpression();
        }

        private Expression unlessOverflow(Expression result) {
            return new TryEval(Terms.cast(result, ofRows().dataType()));
        }

        private Expression zero() {
            return Terms.cast(Terms.number(0), value.dataType());
        }
    }

    /** The sum of doubles, or of their squares. */
    record PreciseTotal(Expression value, boolean ofSquares) implements Measure {
        @Override
        public Expression ofRows() {
            return sum(part -> part);
        }

        @Override
        public List<Expression> ofChanges(Expression added) {
            return List.of(sum(part -> new If(added, part, new UnaryMinus(part))));
        }

        @Override
        public Expression moved(Expression state, List<Attribute> changes) {
            return Precise.in(state).plus(Precise.in(changes.get(0))).struct();
        }

        private Expression sum(UnaryOperator<Expression> sign) {
            Expression term = Terms.orElse(value, Precise.ZERO);
            PreciseSum sum = ofSquares
                    ? new PreciseSum(
                            sign.apply(new Multiply(term, term)),
                            sign.apply(DoubleDouble.call("squareLow", DataTypes.DoubleType, term)))
                    : new PreciseSum(sign.apply(term), Precise.ZERO);
            return sum.toAggregateExpression();
        }
    }

    /** The least or the greatest value. Its changes must not add and remove the same row. */
    record Extreme(Expression value, boolean isLeast) implements Measure {
        @Override
        public Expression ofRows() {
            return extreme(value);
        }

        @Override
        public List<Expression> ofChanges(Expression added) {
            return List.of(extreme(Terms.onlyIf(added, value)), extreme(Terms.onlyIf(new Not(added), value)));
        }

        @Override
        public Expression moved(Expression state, List<Attribute> changes) {
            Seq<Expression> both = Scala.seq(List.of(state, changes.get(0)));
            return isLeast ? new Least(both) : new Greatest(both);
        }

        @Override
        public Expression isLost(Expression state, List<Attribute> changes) {
            return new And(reaches(changes.get(1), state), new Not(reaches(changes.get(0), state)));
        }

        private Expression reaches(Expression candidate, Expression state) {
            return Terms.holds(
                    isLeast ? new LessThanOrEqual(candidate, state) : new GreaterThanOrEqual(candidate, state));
        }

        private Expression extreme(Expression of) {
            return (isLeast ? new Min(of) : new Max(of)).toAggregateExpression();
        }
    }

    /** No value is beyond it. It stays when the value that set it goes, so it never needs the group's rows. */
    record Bound(Expression value, boolean isLower) implements Measure {
        @Override
        public Expression ofRows() {
            return new Extreme(value, isLower).ofRows();
        }

        @Override
        public List<Expression> ofChanges(Expression added) {
            return List.of(ofRows());
        }

        @Override
        public Expression moved(Expression state, List<Attribute> changes) {
            return new Extreme(value, isLower).moved(state, changes);
        }
    }

    /** Spark's own variance of the population, for groups whose sums cannot tell it. Any change makes it null. */
    record Variance(Expression value) implements Measure {
        @Override
        public Expression ofRows() {
            return new VariancePop(value).toAggregateExpression();
        }

        @Override
        public List<Expression> ofChanges(Expression added) {
            return List.of(Terms.nothing(value.dataType()));
        }

        @Override
        public Expression moved(Expression state, List<Attribute> changes) {
            return changes.get(0);
        }
    }
}
