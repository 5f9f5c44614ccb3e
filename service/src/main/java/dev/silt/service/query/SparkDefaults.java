package dev.silt.service.query;

import dev.silt.spec.model.Pipeline;
import dev.silt.table.storage.LocalLogStore;
import java.util.HashMap;
import java.util.Map;

/** Spark's settings for queries: sized for one machine, then the user's, then what the tables need. */
final class SparkDefaults {
    private SparkDefaults() {}

    static Map<String, String> of(Pipeline pipeline) {
        Map<String, String> settings = new HashMap<>();
        settings.put("spark.ui.enabled", "false");
        settings.put("spark.sql.session.timeZone", "UTC");
        settings.put("spark.sql.warehouse.dir", pipeline.storage().toString());
        if (pipeline.spark().master().startsWith("local")) {
            settings.put("spark.driver.host", "127.0.0.1");
            settings.put(
                    "spark.sql.shuffle.partitions",
                    Integer.toString(4 * Runtime.getRuntime().availableProcessors()));
            settings.put("spark.databricks.delta.snapshotPartitions", "1");
            // Results are fetched a partition at a time, into a small heap.
            settings.put("spark.sql.files.maxPartitionBytes", "16m");
        }
        settings.putAll(pipeline.spark().properties());
        settings.merge(
                "spark.sql.extensions",
                "io.delta.sql.DeltaSparkSessionExtension",
                (theirs, delta) -> theirs.contains(delta) ? theirs : delta + "," + theirs);
        settings.put("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        settings.putAll(LocalLogStore.sparkProperties());
        return settings;
    }
}
