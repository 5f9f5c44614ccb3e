package dev.silt.transform.delta;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Operators;
import dev.silt.transform.catalyst.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** Derives the changes of row-wise operators and joins from those of their leaves. A delta keeps its operator's columns. */
final class Deltas {
    final Timeline timeline;
    final Settler settler;
    final Budget budget;
    private final boolean settlesLeaves;
    private final Map<LogicalPlan, Optional<Settled>> settled = new HashMap<>();

    Deltas(Timeline timeline, Settler settler, Budget budget, boolean settlesLeaves) {
        this.settlesLeaves = settlesLeaves;
        this.timeline = timeline;
        this.settler = settler;
        this.budget = budget;
    }

    /** Empty if it is known that there are none. */
    Optional<Delta> of(LogicalPlan node) {
        if (node.children().isEmpty()) {
            Optional<Delta> changes = timeline.changesOf(node);
            return settlesLeaves ? changes.flatMap(settler::settle).map(Settled::delta) : changes;
        }
        if (timeline.ticks(node)) {
            return node instanceof Filter filter ? ofTickingFilter(filter) : ofEverything(node);
        }
        if (node instanceof Join join) {
            return new JoinDelta(this, join).derive();
        }
        if (node instanceof Union) {
            return Delta.sum(Operators.children(node).stream()
                            .flatMap(part -> of(part).stream())
                            .toList())
                    .map(delta -> delta.as(Operators.columns(node)));
        }
        return of(node.children().head()).map(delta -> through(timeline.now().bind(node), delta));
    }

    /** Computes them once, however often they are asked for. */
    Optional<Settled> settled(LogicalPlan node) {
        Optional<Settled> known = settled.get(node);
        if (known == null) {
            known = of(node).flatMap(settler::settle);
            settled.put(node, known);
        }
        return known;
    }

    private static Delta through(LogicalPlan node, Delta delta) {
        if (node instanceof Project project) {
            return delta.through(
                    delta.plan(), Scala.stream(project.projectList()).toList());
        }
        if (node instanceof Expand expand) {
            return new Delta(
                    Operators.expand(
                            expand,
                            delta.plan(),
                            List.of(delta.added()),
                            List.of(delta.added().newInstance())),
                    delta.onlyAdds());
        }
        if (node instanceof Filter || node instanceof Generate) {
            return delta.through(Operators.withChild(node, delta.plan()), Operators.columns(node));
        }
        // These only order or deal out rows.
        if (node instanceof Sort || node instanceof RepartitionOperation || node instanceof RebalancePartitions) {
            return delta;
        }
        throw new IllegalStateException("No rule gives the changes of " + node.nodeName());
    }

    /** The changes under the old condition, and the present rows for which the condition has turned. */
    private Optional<Delta> ofTickingFilter(Filter filter) {
        Expression was = timeline.then().bind(filter.condition());
        Expression is = timeline.now().bind(filter.condition());
        LogicalPlan turned = new Filter(
                new Or(new And(is, new Not(Terms.holds(was))), new And(was, new Not(Terms.holds(is)))),
                timeline.present(filter.child()));
        List<Delta> parts = new ArrayList<>();
        parts.add(Delta.signed(turned, Operators.columns(filter), Terms.holds(is), false));
        of(filter.child()).ifPresent(delta -> parts.add(through(new Filter(was, filter.child()), delta)));
        return Delta.sum(parts);
    }

    private Optional<Delta> ofEverything(LogicalPlan node) {
        budget.follow(2 * timeline.sizes(node).sum());
        return Delta.sum(List.of(Delta.adding(timeline.present(node)), Delta.removing(timeline.past(node))));
    }
}
