package dev.silt.core.expression;

import org.apache.spark.sql.catalyst.analysis.UnsupportedOperationChecker;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Except;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnionLoop;
import org.apache.spark.sql.streaming.OutputMode;
import scala.jdk.javaapi.CollectionConverters;

/** What Spark cannot compute on a stream whose result only gains rows. */
public final class StreamRules {
    private static final String WATERMARK = "STREAM(t) WATERMARK ts DELAY OF INTERVAL 10 MINUTES";

    private StreamRules() {}

    /** Throws a {@link QueryError} that offers a remedy. A query that reads no stream passes. */
    public static void check(LogicalPlan analyzed) {
        refuseAcrossBatches(analyzed);
        try {
            if (analyzed.isStreaming()) {
                UnsupportedOperationChecker.checkForStreaming(deduplicating(analyzed), OutputMode.Append());
            }
        } catch (Exception refusal) { // Scala throws checked exceptions without declaring them.
            throw explain(analyzed, refusal);
        }
    }

    /** Spark takes DISTINCT for an aggregate, which needs a watermark. This plan gives each row as it first comes. */
    public static LogicalPlan deduplicating(LogicalPlan analyzed) {
        LogicalPlan plan = analyzed.mapChildren(StreamRules::deduplicating);
        return plan instanceof Distinct distinct && distinct.isStreaming()
                ? new Deduplicate(distinct.output(), distinct.child())
                : plan;
    }

    /** Spark lets these pass, though their results depend on where the stream is cut into batches. */
    private static void refuseAcrossBatches(LogicalPlan node) {
        if (node instanceof Except except && except.left().isStreaming()) {
            throw new QueryError(
                    "EXCEPT is not supported on streams", "Use an ANTI JOIN, or a materialized view.", 0, null);
        }
        if (node instanceof UnionLoop loop && loop.recursion().isStreaming()) {
            throw new QueryError(
                    "The recursive part of a query cannot read a stream", "Use a materialized view.", 0, null);
        }
        CollectionConverters.asJava(node.children()).forEach(StreamRules::refuseAcrossBatches);
    }

    private static QueryError explain(LogicalPlan analyzed, Exception refusal) {
        if (String.valueOf(refusal.getMessage()).contains("aggregations without watermark")) {
            boolean hasWatermark = analyzed.exists(EventTimeWatermark.class::isInstance);
            return new QueryError(
                    "A stream only appends, and without "
                            + (hasWatermark ? "the watermark's column in GROUP BY" : "a watermark")
                            + " no group of this aggregate is ever final",
                    (hasWatermark ? "Group" : "Add a watermark (" + WATERMARK + ") and group")
                            + " by window(ts, '1 hour'), or use a materialized view.",
                    0,
                    refusal);
        }
        String reason = SparkMessages.firstSentence(refusal)
                .replaceFirst("(;|, unless).*", "")
                .replace("streaming DataFrames/Datasets", "streams")
                .replace("streaming DataFrame/Dataset", "stream");
        String remedy = reason.contains("watermark")
                ? "Give each stream a watermark (" + WATERMARK
                        + ") and bound their times in the condition, or use a materialized view."
                : "Use a materialized view.";
        return new QueryError(reason, remedy, 0, refusal);
    }
}
