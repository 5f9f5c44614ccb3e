package dev.silt.transform.steps;

import static java.util.Objects.requireNonNull;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Operators;
import dev.silt.transform.catalyst.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftSingle$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataTypes;

/** Turns operators into equal ones whose changes are simpler to follow. */
final class Rewrites {
    private Rewrites() {}

    /** Makes each scalar subquery of an operator a column of its first child. Catalyst has done that for correlated ones. */
    static LogicalPlan joinSubqueries(LogicalPlan node) {
        List<LogicalPlan> children = new ArrayList<>(Operators.children(node));
        LogicalPlan rewritten = Operators.replaceTerms(node, term -> {
            if (!(term instanceof ScalarSubquery subquery) || children.isEmpty()) {
                return Optional.empty();
            }
            Alias value = Terms.named(subquery.plan().output().head(), "value");
            children.set(
                    0,
                    Operators.join(
                            children.get(0),
                            Operators.project(subquery.plan(), List.of(value)),
                            LeftSingle$.MODULE$,
                            Terms.TRUE));
            return Optional.of(value.toAttribute().withNullability(true));
        });
        if (Operators.terms(rewritten).anyMatch(SubqueryExpression.class::isInstance)) {
            throw new Obstacle("it has a subquery that Spark does not turn into a join");
        }
        return Operators.project(rewritten.withNewChildren(Scala.seq(children)), Operators.columns(node));
    }

    /** Catalyst moves a filter on the clock into the condition of an inner join, where each tick would change the join. */
    static Optional<LogicalPlan> liftClock(LogicalPlan node) {
        if (!(node instanceof Join join && join.joinType() instanceof InnerLike)
                || Operators.terms(join).noneMatch(Moment::isMark)) {
            return Optional.empty();
        }
        Map<Boolean, List<Expression>> timed = Terms.conjuncts(join.condition().get())
                .collect(Collectors.partitioningBy(part -> Terms.nodes(part).anyMatch(Moment::isMark)));
        return Optional.of(new Filter(
                Terms.all(requireNonNull(timed.get(true)).stream()),
                Operators.join(
                        join.left(),
                        join.right(),
                        join.joinType(),
                        Terms.all(requireNonNull(timed.get(false)).stream()))));
    }

    /** The first row of a constant, which is what Catalyst makes of an EXISTS that is not correlated. */
    static Optional<LogicalPlan> distinctConstant(GlobalLimit limit) {
        return limit.limitExpr().equals(new Literal(1, DataTypes.IntegerType))
                        && limit.child() instanceof LocalLimit local
                        && local.child() instanceof Project rows
                        && Scala.stream(rows.projectList())
                                .allMatch(column -> column instanceof Alias named
                                        && named.child().foldable())
                ? Optional.of(Operators.aggregate(rows, Operators.columns(rows), List.of()))
                : Optional.empty();
    }
}
