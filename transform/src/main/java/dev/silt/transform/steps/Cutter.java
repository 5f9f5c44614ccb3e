package dev.silt.transform.steps;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Operators;
import dev.silt.transform.catalyst.Terms;
import dev.silt.transform.measure.Measures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/** Cuts a simplified plan at each operator that needs more than a row to give a row. What is below it becomes a helper table. */
final class Cutter {
    private static final List<Class<?>> ROW_WISE = List.of(
            Project.class,
            Filter.class,
            Generate.class,
            Expand.class,
            Union.class,
            Join.class,
            Sort.class,
            RepartitionOperation.class,
            RebalancePartitions.class);

    private final List<Step> steps = new ArrayList<>();

    private Cutter() {}

    /**
     * Each step comes after those that it reads, and the view is last.
     *
     * @throws Obstacle if some operator has no incremental form
     */
    static List<Step> cut(LogicalPlan plan) {
        Cutter cutter = new Cutter();
        Step view = new Step.Rows(cutter.lower(plan));
        cutter.steps.add(view);
        return List.copyOf(cutter.steps);
    }

    /** Gives the same columns from row-wise operators over leaves. */
    private LogicalPlan lower(LogicalPlan node) {
        if (node instanceof Aggregate aggregate) {
            return lowerGrouping(Grouping.of(aggregate));
        }
        if (Operators.terms(node).anyMatch(SubqueryExpression.class::isInstance)) {
            return lower(Rewrites.joinSubqueries(node));
        }
        if (node.children().isEmpty()) {
            return node;
        }
        if (node instanceof Window || (node instanceof Filter filter && canJoinWindow(filter))) {
            return lowerWindow(node);
        }
        if (node instanceof GlobalLimit limit) {
            return Rewrites.distinctConstant(limit).map(this::lower).orElseGet(() -> lowerLimit(limit));
        }
        if (ROW_WISE.stream().noneMatch(kind -> kind.isInstance(node))) {
            throw new Obstacle("Spark's operator " + node.nodeName() + " has no incremental form");
        }
        return Rewrites.liftClock(node).map(this::lower).orElseGet(() -> node.mapChildren(this::lower));
    }

    private LogicalPlan lowerGrouping(Grouping grouping) {
        grouping.keys().forEach(Storable::requireKey);
        LogicalPlan groups;
        if (!grouping.canMerge()) {
            groups = partitioned(
                    grouping.input(),
                    grouping::over,
                    grouping.keysBesideSession(),
                    grouping.hasSession()
                            ? "session_window() without another key"
                            : namesOfUnmerged(grouping) + " without GROUP BY");
        } else if (grouping.hasDistinctCalls()) {
            groups = lower(grouping.withoutDistinctCalls(lower(grouping.input())));
        } else {
            Measures measures = new Measures();
            List<Alias> calls = grouping.calls().entrySet().stream()
                    .map(call -> Terms.as(measures.add(call.getValue().aggregateFunction()), call.getKey()))
                    .toList();
            groups = Operators.project(
                    store(new Step.Groups(lower(grouping.input()), grouping.keys(), measures)), grouping.keys(), calls);
        }
        return lower(Operators.project(groups, grouping.results()));
    }

    /** A filter goes with its window, so that the helper table has only the rows that pass, such as the first of each. */
    private static boolean canJoinWindow(Filter filter) {
        return filter.child() instanceof Window window && isPlain(filter) && isPlain(window);
    }

    private LogicalPlan lowerWindow(LogicalPlan top) {
        Window window = (Window) (top instanceof Filter filter ? filter.child() : top);
        if (!isPlain(window)) {
            throw new Obstacle("a window function reads the clock");
        }
        List<LogicalPlan> chain = new ArrayList<>(top instanceof Filter ? List.of(top, window) : List.of(window));
        LogicalPlan below = window.child();
        while (below instanceof Window next && next.partitionSpec().equals(window.partitionSpec()) && isPlain(next)) {
            chain.add(next);
            below = next.child();
        }
        List<Expression> keys = Scala.stream(window.partitionSpec())
                .filter(key -> !key.foldable())
                .toList();
        return partitioned(below, rows -> stacked(chain, rows), keys, "a window without PARTITION BY");
    }

    /** Projections go above the limit, where their subqueries can become joins. */
    private LogicalPlan lowerLimit(GlobalLimit limit) {
        List<LogicalPlan> projections = new ArrayList<>();
        List<LogicalPlan> chain = new ArrayList<>();
        LogicalPlan node = limit;
        while (!(node instanceof Sort sort && sort.global())) {
            if (Stream.of(GlobalLimit.class, LocalLimit.class, Offset.class, Project.class)
                    .noneMatch(node.getClass()::equals)) {
                throw new Obstacle("LIMIT without ORDER BY is not deterministic");
            }
            (node instanceof Project ? projections : chain).add(node);
            node = node.children().head();
        }
        chain.add(node);
        if (chain.stream().flatMap(Operators::terms).anyMatch(SubqueryExpression.class::isInstance)) {
            throw new Obstacle("the ORDER BY of a LIMIT has a subquery");
        }
        return lower(stacked(projections, whole(lower(node.children().head()), rows -> stacked(chain, rows), "LIMIT")));
    }

    private LogicalPlan partitioned(
            LogicalPlan below, UnaryOperator<LogicalPlan> operator, List<Expression> keys, String withoutKeys) {
        Optional<Ordering> ordering = Ordering.of(below);
        LogicalPlan input = lower(ordering.map(Ordering::rows).orElse(below));
        UnaryOperator<LogicalPlan> ordered = rows ->
                operator.apply(ordering.map(order -> order.restore(rows)).orElse(rows));
        return keys.isEmpty() ? whole(input, ordered, withoutKeys) : store(new Step.Partitions(input, ordered, keys));
    }

    /** It pays only where a helper table has made the rows fewer. */
    private LogicalPlan whole(LogicalPlan input, UnaryOperator<LogicalPlan> operator, String subject) {
        List<String> leaves = Leaf.keysIn(input);
        if (leaves.stream().allMatch(Leaf::isHelper)) {
            return store(new Step.Whole(withAColumn(operator.apply(input))));
        }
        if (leaves.stream().noneMatch(Leaf::isHelper)) {
            throw new Obstacle(subject + " needs all rows of its input");
        }
        return whole(store(new Step.Rows(withAColumn(input))), operator, subject);
    }

    /** A table needs one, also where the query only counts the rows. */
    private static LogicalPlan withAColumn(LogicalPlan rows) {
        return rows.output().isEmpty() ? Operators.project(rows, List.of(Terms.named(Terms.TRUE, "row"))) : rows;
    }

    /** A subquery that the query has twice is stored once. */
    private LogicalPlan store(Step step) {
        LogicalPlan plan = step.plan();
        List<Attribute> columns = Operators.columns(plan);
        columns.forEach(column -> Storable.require(column.dataType()));
        int index = IntStream.range(0, steps.size())
                .filter(earlier -> steps.get(earlier).plan().sameResult(plan))
                .findFirst()
                .orElse(steps.size());
        if (index == steps.size()) {
            steps.add(step);
        }
        return Leaf.ofHelper(index, columns);
    }

    private static LogicalPlan stacked(List<LogicalPlan> outermostFirst, LogicalPlan rows) {
        LogicalPlan plan = rows;
        for (int index = outermostFirst.size() - 1; index >= 0; index--) {
            plan = Operators.withChild(outermostFirst.get(index), plan);
        }
        return plan;
    }

    private static boolean isPlain(LogicalPlan node) {
        return Operators.terms(node).noneMatch(term -> Moment.isMark(term) || term instanceof SubqueryExpression);
    }

    private static String namesOfUnmerged(Grouping grouping) {
        return grouping.calls().values().stream()
                .map(AggregateExpression::aggregateFunction)
                .filter(function -> !Measures.canMerge(function))
                .map(function -> function.prettyName() + "()")
                .distinct()
                .collect(Collectors.joining(" and "));
    }
}
