package dev.silt.transform.steps;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Operators;
import dev.silt.transform.catalyst.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/**
 * The order in which a sorted subquery gives its rows to a function such as collect_list(). Changes and helper tables have
 * no order, so the rows carry what they were sorted by, and are sorted again right below the aggregate or window.
 *
 * @param rows the subquery's, with the keys as further columns
 * @param sort over those keys
 */
record Ordering(LogicalPlan rows, List<Attribute> keys, Sort sort) {
    private static final List<Class<?>> KEEP_ORDER = List.of(
            Project.class,
            Filter.class,
            Generate.class,
            Expand.class,
            GlobalLimit.class,
            LocalLimit.class,
            Offset.class);

    /** Empty if the rows have no order. */
    static Optional<Ordering> of(LogicalPlan node) {
        if (node instanceof Sort sort) {
            return Optional.of(ofSort(sort));
        }
        return KEEP_ORDER.stream().anyMatch(kind -> kind.isInstance(node))
                ? of(node.children().head()).map(below -> below.through(node))
                : Optional.empty();
    }

    /** Sorts rows that have the keys, and drops those. */
    LogicalPlan restore(LogicalPlan unordered) {
        return Operators.project(
                Operators.withChild(sort, unordered),
                Operators.columns(rows).stream()
                        .filter(column -> !keys.contains(column))
                        .toList());
    }

    private static Ordering ofSort(Sort sort) {
        List<Alias> keys = new ArrayList<>();
        List<SortOrder> order = new ArrayList<>();
        Scala.stream(sort.order()).forEach(term -> {
            Alias key = Terms.named(term.child(), "order");
            keys.add(key);
            order.add(new SortOrder(key.toAttribute(), term.direction(), term.nullOrdering(), Scala.seq(List.of())));
        });
        LogicalPlan rows = Operators.project(sort, Operators.columns(sort), keys);
        return new Ordering(rows, Terms.columnsOf(keys), sort.copy(Scala.seq(order), sort.global(), rows, sort.hint()));
    }

    private Ordering through(LogicalPlan node) {
        return new Ordering(withKeys(node), keys, sort);
    }

    private LogicalPlan withKeys(LogicalPlan node) {
        if (node instanceof Project project) {
            return Operators.project(rows, Scala.stream(project.projectList()).toList(), keys);
        }
        return node instanceof Expand expand
                ? Operators.expand(expand, rows, keys, keys)
                : Operators.withChild(node, rows);
    }
}
