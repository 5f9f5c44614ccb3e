package dev.silt.table;

import dev.silt.table.storage.FolderLogStore;
import dev.silt.table.storage.HadoopDefaults;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.SparkSession;

/** The one Spark session of this module's tests, with Delta and Silt's log store. It is never stopped. */
public final class SharedSpark {
    /** For checks of small tables, where compiling a query costs more than running it. */
    public static final Map<String, String> FOR_FEW_ROWS = Map.of(
            "spark.sql.codegen.wholeStage", "false",
            "spark.sql.codegen.factoryMode", "NO_CODEGEN",
            "spark.sql.adaptive.enabled", "false",
            "spark.sql.ui.explainMode", "simple");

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
                .config("spark.sql.artifact.isolation.enabled", false)
                .config("spark.databricks.delta.snapshotPartitions", 1);
        FOR_FEW_ROWS.forEach(builder::config);
        FolderLogStore.sparkProperties().forEach(builder::config);
        return builder;
    }
}
