package dev.silt.transform.steps;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Operators;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.types.DatetimeType;

/**
 * How a view is computed.
 *
 * @param all the helper tables' in order, and then the view's
 * @param obstacles why the only step is a whole one, if they are the reason
 * @param varies whether the query depends on chance or on the time of day
 * @param readsDate whether it depends on the date
 */
public record Steps(List<Step> all, List<String> obstacles, boolean varies, boolean readsDate) {

    /** Takes an analyzed plan over {@link Leaf leaves}. */
    public static Steps of(LogicalPlan analyzed, boolean incremental, CatalogManager catalogs) {
        LogicalPlan plan = Moment.markIn(analyzed);
        List<String> obstacles = incremental ? Chance.obstaclesIn(plan) : List.of();
        List<Step> all = List.of(new Step.Whole(plan));
        if (incremental && obstacles.isEmpty()) {
            try {
                all = Cutter.cut(Operators.as(new Simplifier(catalogs).execute(plan), renamed(analyzed)));
            } catch (Obstacle obstacle) {
                obstacles = List.of(String.valueOf(obstacle.getMessage()));
            }
        }
        return new Steps(
                all,
                obstacles,
                Chance.varies(plan),
                Operators.nodesWithSubqueries(plan).flatMap(Operators::terms).anyMatch(Moment::isToday));
    }

    public int helpers() {
        return all.size() - 1;
    }

    public boolean isIncremental() {
        return !(all.get(helpers()) instanceof Step.Whole);
    }

    /** The names of an input's columns that some step reads. */
    public Set<String> columnsRead(String key) {
        Set<ExprId> read = new HashSet<>();
        List<LogicalPlan> nodes =
                all.stream().map(Step::plan).flatMap(Operators::nodes).toList();
        Stream.of(
                        nodes.stream()
                                .filter(node -> node.children().nonEmpty())
                                .flatMap(node -> Scala.stream(node.references().toSeq())),
                        all.stream().flatMap(step -> Scala.stream(step.plan().output())),
                        nodes.stream()
                                .filter(Union.class::isInstance)
                                .flatMap(union -> Scala.stream(union.children()))
                                .flatMap(part -> Scala.stream(part.output())))
                .flatMap(columns -> columns)
                .forEach(column -> read.add(column.exprId()));
        return nodes.stream()
                .filter(node -> Leaf.keyOf(node).equals(Optional.of(key)))
                .flatMap(leaf -> Scala.stream(leaf.output()))
                .filter(column -> read.contains(column.exprId()))
                .map(Attribute::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * The same in every process, and different where the same text has been cut in another way. It has the dates and times
     * too, since Catalyst may have read the clock for one.
     */
    public String outline() {
        return all.stream()
                .map(step -> step.getClass().getSimpleName()
                        + Scala.stream(step.plan().output())
                                .map(column ->
                                        column.name() + " " + column.dataType().catalogString())
                                .toList()
                        + Leaf.keysIn(step.plan())
                        + Operators.nodes(step.plan())
                                .flatMap(Operators::terms)
                                .filter(term -> term instanceof Literal && term.dataType() instanceof DatetimeType)
                                .map(term -> String.valueOf(((Literal) term).value()))
                                .collect(Collectors.toCollection(TreeSet::new)))
                .collect(Collectors.joining("\n"));
    }

    /** The optimizer may spell a column as its table does. */
    private static List<Attribute> renamed(LogicalPlan analyzed) {
        return Scala.stream(analyzed.output()).map(Attribute::newInstance).toList();
    }
}
