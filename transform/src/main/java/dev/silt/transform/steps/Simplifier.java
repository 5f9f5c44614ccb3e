package dev.silt.transform.steps;

import dev.silt.core.expression.Scala;
import java.util.Set;
import org.apache.spark.sql.catalyst.optimizer.Optimizer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.RuleExecutor;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import scala.collection.immutable.Seq;

/**
 * Catalyst's optimizer, which writes out CTEs, turns subqueries and set operations into joins and aggregates, and drops the
 * columns that nothing reads. Spark optimizes each run again, with the rules that are left out here.
 */
final class Simplifier extends Optimizer {
    private static final Set<String> LEFT_OUT = Set.of(
            // It would evaluate the clock's marks.
            "ConvertToLocalRelation",
            // It fails on a correlated subquery.
            "PushProjectionThroughUnion",
            // These hide an aggregate's functions, a key, or what a limit applies to.
            "RewriteDistinctAggregates",
            "NormalizeFloatingNumbers",
            "LimitPushDown",
            "LimitPushDownThroughWindow",
            "PushProjectionThroughLimitAndOffset",
            // It would move a semi join below an aggregate, and so make that depend on one more table.
            "PushDownLeftSemiAntiJoin");

    Simplifier(CatalogManager catalogs) {
        super(catalogs);
    }

    @Override
    public Seq<RuleExecutor<LogicalPlan>.Batch> defaultBatches() {
        return Scala.seq(Scala.stream(super.defaultBatches())
                .map(batch -> new Batch(
                        batch.name(),
                        batch.strategy(),
                        Scala.seq(Scala.stream(batch.rules())
                                .filter(rule ->
                                        !LEFT_OUT.contains(rule.ruleName().replaceFirst(".*\\.", "")))
                                .toList())))
                .toList());
    }
}
