package dev.silt.table;

import dev.silt.table.storage.FolderLogStore;
import dev.silt.table.storage.HadoopDefaults;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.SparkSession;

/** The one Spark session of this module's tests, with Delta and Silt's log store. It is never stopped. */
public final class SharedSpark {
    private static final AtomicBoolean TRIMMED = new AtomicBoolean();

    private SharedSpark() {}

    public static SparkSession session() {
        SparkSession session = builder().getOrCreate();
        if (!TRIMMED.getAndSet(true)) {
            HadoopDefaults.dropUnused(session.sparkContext().hadoopConfiguration());
        }
        return session;
    }

    public static SparkSession.Builder builder() {
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config(
                        "spark.sql.warehouse.dir",
                        Path.of("target", "warehouse").toAbsolutePath().toString())
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1)
                // Compiling a query costs more than running it on a few rows.
                .config("spark.sql.codegen.wholeStage", false)
                .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
                .config("spark.sql.adaptive.enabled", false)
                .config("spark.sql.ui.explainMode", "simple")
                .config("spark.sql.artifact.isolation.enabled", false)
                .config("spark.databricks.delta.snapshotPartitions", 1);
        FolderLogStore.sparkProperties().forEach(builder::config);
        return builder;
    }
}
