package dev.silt.transform.catalyst;

import dev.silt.core.expression.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import scala.Option;
import scala.collection.immutable.Seq;

/** Builds and searches Catalyst's resolved plans. */
public final class Operators {
    public static final JoinType INNER = JoinType.apply("inner");
    public static final JoinType LEFT = JoinType.apply("left");
    public static final JoinType RIGHT = JoinType.apply("right");
    public static final JoinType FULL = JoinType.apply("full");
    public static final JoinType SEMI = JoinType.apply("semi");
    public static final JoinType ANTI = JoinType.apply("anti");

    private Operators() {}

    public static List<Attribute> columns(LogicalPlan plan) {
        return Scala.stream(plan.output()).toList();
    }

    public static List<LogicalPlan> children(LogicalPlan plan) {
        return Scala.stream(plan.children()).toList();
    }

    /** Parents come first. Subqueries are not entered. */
    public static Stream<LogicalPlan> nodes(LogicalPlan plan) {
        return Scala.stream(plan.map(node -> node));
    }

    public static Stream<LogicalPlan> nodesWithSubqueries(LogicalPlan plan) {
        return Stream.concat(Stream.of(plan), Scala.stream(plan.subqueriesAll()))
                .flatMap(Operators::nodes);
    }

    /** Every node of the operator's own expressions. */
    public static Stream<Expression> terms(LogicalPlan node) {
        return Scala.stream(node.expressions()).flatMap(Terms::nodes);
    }

    /** Applies {@link Terms#replace} to the operator's own expressions. */
    public static LogicalPlan replaceTerms(
            LogicalPlan node, Function<Expression, Optional<? extends Expression>> change) {
        return node.mapExpressions(root -> Terms.replace(root, change));
    }

    /** Changes every operator, children first, also in subqueries. */
    public static LogicalPlan mapUp(LogicalPlan plan, UnaryOperator<LogicalPlan> change) {
        return change.apply(replaceTerms(
                plan.mapChildren(child -> mapUp(child, change)),
                term -> term instanceof SubqueryExpression subquery
                        ? Optional.of(subquery.withNewPlan(mapUp(subquery.plan(), change)))
                        : Optional.empty()));
    }

    public static LogicalPlan withChild(LogicalPlan node, LogicalPlan child) {
        return node.withNewChildren(Scala.seq(List.of(child)));
    }

    public static LogicalPlan project(LogicalPlan rows, List<? extends NamedExpression> columns) {
        return new Project(Scala.seq(columns), rows);
    }

    public static LogicalPlan project(
            LogicalPlan rows, List<? extends NamedExpression> first, List<? extends NamedExpression> rest) {
        return project(
                rows,
                Stream.<NamedExpression>concat(first.stream(), rest.stream()).toList());
    }

    /** The rows under these columns, by position. */
    public static LogicalPlan as(LogicalPlan rows, List<Attribute> columns) {
        List<Attribute> given = columns(rows);
        return project(
                rows,
                IntStream.range(0, columns.size())
                        .mapToObj(index -> Terms.as(given.get(index), columns.get(index)))
                        .toList());
    }

    /** The keys, and then the values. */
    public static LogicalPlan aggregate(
            LogicalPlan rows, List<Attribute> keys, List<? extends NamedExpression> values) {
        return new Aggregate(
                Scala.seq(keys),
                Scala.seq(Stream.<NamedExpression>concat(keys.stream(), values.stream())
                        .toList()),
                rows,
                Option.empty());
    }

    /** The same over other rows, with further columns that have these values in every projection. */
    public static LogicalPlan expand(Expand model, LogicalPlan rows, List<Attribute> values, List<Attribute> columns) {
        List<Seq<Expression>> projections = Scala.stream(model.projections())
                .map(given -> Scala.<Expression>seq(
                        Stream.concat(Scala.stream(given), values.stream()).toList()))
                .toList();
        return new Expand(
                Scala.seq(projections),
                Scala.seq(
                        Stream.concat(columns(model).stream(), columns.stream()).toList()),
                rows);
    }

    public static LogicalPlan union(List<LogicalPlan> parts) {
        return parts.size() == 1 ? parts.get(0) : new Union(Scala.seq(parts), false, false);
    }

    public static Join join(LogicalPlan left, LogicalPlan right, JoinType type, Expression condition) {
        return join(left, right, type, condition.equals(Terms.TRUE) ? Option.empty() : Option.apply(condition));
    }

    public static Join join(LogicalPlan left, LogicalPlan right, JoinType type, Option<Expression> condition) {
        return new Join(left, right, type, condition, JoinHint.NONE());
    }

    public static Join broadcastingRight(Join join) {
        JoinHint hint = new JoinHint(Option.empty(), Option.apply(new HintInfo(Option.apply(BROADCAST$.MODULE$))));
        return new Join(join.left(), join.right(), join.joinType(), join.condition(), hint);
    }

    /** Null equals null, as in a group. */
    public static Expression sameKeys(List<? extends Expression> left, List<? extends Expression> right) {
        return Terms.all(IntStream.range(0, left.size())
                .mapToObj(index -> new EqualNullSafe(left.get(index), right.get(index))));
    }
}
