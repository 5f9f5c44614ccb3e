package dev.silt.spec.query;

import dev.silt.core.expression.Scala;
import dev.silt.spec.model.Read;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.NamedStreamingRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedEventTimeWatermark;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import scala.Option;
import scala.Tuple3;
import scala.jdk.javaapi.CollectionConverters;

/** Walks a parsed query, its subqueries and its CTEs, and meets each of its references in an order that never changes. */
final class References {
    /** Gives what takes a reference's place. */
    interface Visitor {
        /** {@code dress} puts the alias and the watermark that the reference has around a plan. */
        LogicalPlan visit(Reference reference, LogicalPlan node, UnaryOperator<LogicalPlan> dress);
    }

    private static final class Cte {
        final String name;
        boolean isRead;

        Cte(String name) {
            this.name = name;
        }
    }

    private final Visitor visitor;

    private References(Visitor visitor) {
        this.visitor = visitor;
    }

    static LogicalPlan replace(LogicalPlan plan, Visitor visitor) {
        return new References(visitor).inPlan(plan, List.of());
    }

    private LogicalPlan inPlan(LogicalPlan node, List<Cte> ctes) {
        LogicalPlan bare = node;
        while (isDress(bare)) {
            bare = bare.children().head();
        }
        Reference reference = Reference.at(bare).orElse(null);
        if (reference != null && !readsCte(reference, ctes)) {
            return visitor.visit(reference, bare, plan -> dress(node, plan));
        }
        if (node instanceof NamedStreamingRelation stream) {
            return inPlan(stream.child(), ctes);
        }
        if (node instanceof UnresolvedWith with) {
            return inWith(with, ctes);
        }
        LogicalPlan below = node.mapChildren(child -> inPlan(child, ctes));
        return below.mapExpressions(expression -> inExpression(expression, ctes));
    }

    /**
     * Each CTE sees those before it, and itself only under RECURSIVE. One that nothing reads is left out, since a stream in
     * it would make the query look like one.
     */
    private LogicalPlan inWith(UnresolvedWith with, List<Cte> outer) {
        List<Tuple3<String, SubqueryAlias, Option<Object>>> written = CollectionConverters.asJava(with.cteRelations());
        List<Cte> visible = new ArrayList<>(outer);
        written.forEach(cte -> visible.add(new Cte(cte._1())));
        LogicalPlan main = inPlan(with.child(), visible);
        Deque<Tuple3<String, SubqueryAlias, Option<Object>>> kept = new ArrayDeque<>();
        for (int index = written.size() - 1; index >= 0; index--) {
            int place = outer.size() + index;
            if (visible.get(place).isRead) {
                Tuple3<String, SubqueryAlias, Option<Object>> cte = written.get(index);
                List<Cte> before = visible.subList(0, with.allowRecursion() ? place + 1 : place);
                SubqueryAlias definition = (SubqueryAlias) cte._2().mapChildren(query -> inPlan(query, before));
                kept.addFirst(new Tuple3<>(cte._1(), definition, cte._3()));
            }
        }
        return kept.isEmpty() ? main : with.copy(main, Scala.seq(kept), with.allowRecursion());
    }

    private Expression inExpression(Expression node, List<Cte> ctes) {
        Expression below = node.mapChildren(child -> inExpression(child, ctes));
        return below instanceof SubqueryExpression subquery
                ? CurrentOrigin.withOrigin(node.origin(), () -> subquery.withNewPlan(inPlan(subquery.plan(), ctes)))
                : below;
    }

    /** Whether the reference is to a CTE. The innermost of that name is then marked as read. */
    private static boolean readsCte(Reference reference, List<Cte> ctes) {
        if (!(reference instanceof Reference.Named named)
                || named.mode() == Read.Mode.CHANGES
                || named.parts().size() > 1) {
            return false;
        }
        Optional<Cte> innermost = ctes.stream()
                .filter(cte -> cte.name.equalsIgnoreCase(named.parts().get(0)))
                .reduce((outer, inner) -> inner);
        innermost.ifPresent(cte -> cte.isRead = true);
        return innermost.isPresent();
    }

    private static boolean isDress(LogicalPlan node) {
        return node instanceof SubqueryAlias
                || node instanceof UnresolvedEventTimeWatermark
                || node instanceof NamedStreamingRelation;
    }

    private static LogicalPlan dress(LogicalPlan model, LogicalPlan plan) {
        if (model instanceof NamedStreamingRelation stream) {
            return dress(stream.child(), plan);
        }
        return isDress(model) ? model.mapChildren(child -> dress(child, plan)) : plan;
    }
}
