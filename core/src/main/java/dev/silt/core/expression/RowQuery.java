package dev.silt.core.expression;

import dev.silt.core.error.UserError;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.EliminateSubqueryAliases$;
import org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedSubqueryColumnAliases;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.CollapseProject$;
import org.apache.spark.sql.catalyst.optimizer.ColumnPruning$;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.optimizer.PushDownPredicates$;
import org.apache.spark.sql.catalyst.optimizer.RemoveNoopOperators$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A query that only computes columns and filters rows, run without Spark. It serves one thread. */
public final class RowQuery {
    private static final int MAX_PASSES = 100;

    private final StructType schema;
    private final RowClock clock = new RowClock();
    private final RowStep[] steps;
    private final BitSet reads;

    private RowQuery(LogicalPlan analyzed) {
        schema = analyzed.schema();
        LogicalPlan plan = optimize(analyzed);
        Deque<RowStep> found = new ArrayDeque<>();
        reads = new BitSet();
        reads.set(0, schema.size());
        while (!(plan instanceof LocalRelation)) {
            RowStep step = RowStep.of(plan);
            step.traceBack(reads);
            found.addFirst(step);
            plan = plan.children().head();
        }
        steps = found.toArray(RowStep[]::new);
    }

    /** Whether a query, with or without its functions written out, can be compiled once it resolves. */
    public static boolean isRowWise(LogicalPlan unresolved) {
        if (unresolved instanceof UnresolvedWith with) {
            return !with.allowRecursion()
                    && isRowWise(with.child())
                    && Scala.list(with.cteRelations()).stream().allMatch(table -> isRowWise(table._2()));
        }
        if (unresolved instanceof Project
                || unresolved instanceof Filter
                || unresolved instanceof SubqueryAlias
                || unresolved instanceof UnresolvedSubqueryColumnAliases) {
            return isRowWise(unresolved.children().head())
                    && Scala.list(unresolved.expressions()).stream().allMatch(RowQuery::isRowWise);
        }
        return unresolved instanceof UnresolvedRelation
                || (unresolved instanceof LocalRelation relation
                        && relation.data().isEmpty());
    }

    /** Takes a query over one {@link Plans#relation}, and throws a {@link QueryError} if it does not resolve. */
    public static RowQuery compile(LogicalPlan overOneRelation) {
        LogicalPlan analyzed = Plans.analyze(overOneRelation);
        try {
            return CatalystSettings.apply(() -> new RowQuery(analyzed));
        } catch (UserError e) {
            throw e;
        } catch (Exception e) { // Constants are evaluated here.
            throw AnalysisErrors.explain(analyzed, e);
        }
    }

    public StructType schema() {
        return schema;
    }

    /** False if the result does not depend on this column of the input, which may then be left null. */
    public boolean reads(int ordinal) {
        return reads.get(ordinal);
    }

    /**
     * Gives null for a row that is filtered out. The result may share memory with the input, and is overwritten by the
     * next call.
     *
     * @throws EvaluationError if the query fails on this row
     */
    public @Nullable InternalRow apply(InternalRow input) {
        clock.tick();
        InternalRow row = input;
        try {
            for (int i = 0; i < steps.length && row != null; i++) {
                row = steps[i].apply(row);
            }
        } catch (Exception e) { // Scala throws checked exceptions without declaring them.
            throw new EvaluationError(e);
        }
        return row;
    }

    void generateNow() {
        Arrays.stream(steps).forEach(RowStep::generateNow);
    }

    private static boolean isRowWise(Expression value) {
        return BuiltIns.beyondOneRow(value).isEmpty()
                && !value.exists(
                        node -> node instanceof ExpressionWithUnresolvedIdentifier || BuiltIns.repeatsRandom(node));
    }

    /** As in Spark, a column that is not used, or whose row is filtered out, is not computed and cannot fail. */
    private LogicalPlan optimize(LogicalPlan analyzed) {
        LogicalPlan plan = EliminateSubqueryAliases$.MODULE$.apply(new InlineCTE(true, false).apply(analyzed));
        plan = Binding.finish(plan);
        for (int pass = 0; pass < MAX_PASSES; pass++) {
            LogicalPlan before = plan;
            for (Rule<LogicalPlan> rule : List.of(
                    PushDownPredicates$.MODULE$,
                    ColumnPruning$.MODULE$,
                    CollapseProject$.MODULE$,
                    RemoveNoopOperators$.MODULE$)) {
                plan = rule.apply(plan);
            }
            if (plan.fastEquals(before)) {
                break;
            }
        }
        return Binding.simplify(Binding.replace(plan, clock::replace));
    }
}
