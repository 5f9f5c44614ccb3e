package dev.silt.transform.steps;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Operators;
import dev.silt.transform.catalyst.Terms;
import dev.silt.transform.measure.Measures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/**
 * An aggregate whose keys and arguments are plain columns of its input.
 *
 * @param calls by the column that each gives
 * @param results over the keys and those columns
 */
record Grouping(
        LogicalPlan input,
        List<Attribute> keys,
        Map<Attribute, AggregateExpression> calls,
        List<NamedExpression> results) {

    static Grouping of(Aggregate aggregate) {
        Columns keys = new Columns();
        Columns arguments = new Columns();
        Scala.stream(aggregate.groupingExpressions()).forEach(keys::of);
        Map<Expression, Attribute> known = new HashMap<>();
        Map<Attribute, AggregateExpression> calls = new LinkedHashMap<>();
        Function<AggregateExpression, Attribute> columnOf =
                call -> known.computeIfAbsent(call.canonicalized(), unseen -> {
                    Attribute column = Terms.column("call", call.dataType(), true);
                    calls.put(column, overColumns(call, arguments));
                    return column;
                });
        List<NamedExpression> results = new ArrayList<>();
        Scala.stream(aggregate.aggregateExpressions()).forEach(result -> {
            Expression value = Terms.replace(
                    result instanceof Alias named ? named.child() : (Expression) result,
                    term -> term instanceof AggregateExpression call
                            ? Optional.of(columnOf.apply(call))
                            : keys.find(term));
            results.add(Terms.as(value, result.toAttribute()));
        });
        return new Grouping(
                Operators.project(aggregate.child(), keys.all(), arguments.all()),
                Terms.columnsOf(keys.all()),
                calls,
                results);
    }

    /** The keys and the calls, over rows with the input's columns. */
    LogicalPlan over(LogicalPlan rows) {
        return Operators.aggregate(
                rows,
                keys,
                calls.entrySet().stream()
                        .map(call -> Terms.as(call.getValue(), call.getKey()))
                        .toList());
    }

    /** A row may join or split sessions, so only the other keys tell which groups it touches. */
    List<Expression> keysBesideSession() {
        return keys.stream()
                .filter(key -> !isSession(key))
                .map(Expression.class::cast)
                .toList();
    }

    boolean hasSession() {
        return keys.stream().anyMatch(Grouping::isSession);
    }

    /** Spark's planner merges the windows of a key that has this mark. */
    private static boolean isSession(Expression key) {
        return key instanceof Attribute column && column.metadata().contains(SessionWindow.marker());
    }

    boolean canMerge() {
        return !hasSession() && calls.values().stream().allMatch(call -> Measures.canMerge(call.aggregateFunction()));
    }

    boolean hasDistinctCalls() {
        return calls.values().stream().anyMatch(AggregateExpression::isDistinct);
    }

    /**
     * The same as {@link #over}, without DISTINCT in a call: each list of such arguments gets an aggregate over its distinct
     * values. Nulls stay among those, so every part has every group.
     */
    LogicalPlan withoutDistinctCalls(LogicalPlan rows) {
        Map<List<Expression>, List<NamedExpression>> parts = new LinkedHashMap<>();
        calls.forEach((column, call) -> parts.computeIfAbsent(
                        call.isDistinct()
                                ? Scala.stream(call.aggregateFunction().children())
                                        .toList()
                                : List.of(),
                        first -> new ArrayList<>())
                .add(Terms.as(call.aggregateFunction().toAggregateExpression(), column)));
        return parts.entrySet().stream()
                .map(part -> Operators.aggregate(distinct(rows, part.getKey()), keys, part.getValue()))
                .reduce(this::joined)
                .orElseThrow();
    }

    private LogicalPlan distinct(LogicalPlan rows, List<Expression> arguments) {
        Stream<Attribute> columns =
                arguments.stream().filter(Attribute.class::isInstance).map(Attribute.class::cast);
        return arguments.isEmpty()
                ? rows
                : Operators.aggregate(
                        rows, Stream.concat(keys.stream(), columns).distinct().toList(), List.of());
    }

    private LogicalPlan joined(LogicalPlan left, LogicalPlan right) {
        List<Alias> rightKeys =
                keys.stream().map(key -> Terms.renamed(key, key)).toList();
        List<Attribute> values =
                Operators.columns(right).stream().skip(keys.size()).toList();
        return Operators.join(
                left,
                Operators.project(right, rightKeys, values),
                Operators.INNER,
                Operators.sameKeys(keys, Terms.columnsOf(rightKeys)));
    }

    /** A filter makes the arguments of other rows null. That is all it takes for the functions that merge. */
    private static AggregateExpression overColumns(AggregateExpression call, Columns arguments) {
        AggregateFunction function = call.aggregateFunction();
        boolean merges = Measures.canMerge(function);
        Option<Expression> filter = call.filter();
        Expression plain = function.mapChildren(argument -> {
            if (argument instanceof SortOrder order) {
                return order.mapChildren(arguments::of);
            }
            if (argument.foldable() && !(merges && (filter.isDefined() || call.isDistinct()))) {
                return argument;
            }
            return arguments.of(filter.isDefined() ? Terms.onlyIf(filter.get(), argument) : argument);
        });
        return ((AggregateFunction) plain)
                .toAggregateExpression(
                        call.isDistinct(),
                        merges || filter.isEmpty() ? Option.empty() : Option.apply(arguments.of(filter.get())));
    }

    /** Gives equal expressions one column. */
    private static final class Columns {
        private final Map<Expression, Alias> named = new LinkedHashMap<>();

        Attribute of(Expression value) {
            return named.computeIfAbsent(
                            value.canonicalized(),
                            unseen -> isSession(value)
                                    ? Terms.renamed(value, (Attribute) value)
                                    : Terms.named(value, "value"))
                    .toAttribute();
        }

        Optional<Attribute> find(Expression value) {
            return value.foldable()
                    ? Optional.empty()
                    : Optional.ofNullable(named.get(value.canonicalized())).map(Alias::toAttribute);
        }

        List<Alias> all() {
            return List.copyOf(named.values());
        }
    }
}
