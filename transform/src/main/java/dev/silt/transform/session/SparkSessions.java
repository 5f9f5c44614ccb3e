package dev.silt.transform.session;

import dev.silt.core.error.UserError;
import dev.silt.spec.model.Pipeline;
import dev.silt.table.storage.FolderLogStore;
import dev.silt.table.storage.HadoopDefaults;
import dev.silt.table.storage.ObjectStores;
import io.delta.sql.DeltaSparkSessionExtension;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** The one way to make a Spark session. A JVM has one context, which the first session starts. */
public final class SparkSessions {
    static final String TIME_ZONE = "spark.sql.session.timeZone";
    static final String DEFAULT_TIME_ZONE = "UTC";
    private static final String JARS = "spark.jars";
    private static final String STATE_STORE = "spark.sql.streaming.stateStore.";

    private SparkSessions() {}

    /**
     * A new session, with its own settings and catalog, for statements whose results are fetched. It runs in this process,
     * since a running pipeline may hold all of a cluster's cores.
     */
    public static SparkSession create(Pipeline pipeline, UnaryOperator<SparkSession.Builder> adjust) {
        Map<String, String> settings = new HashMap<>(forOneMachine());
        // Results are fetched a partition at a time, into a small heap.
        settings.put("spark.sql.files.maxPartitionBytes", "16m");
        return create(pipeline, pipeline.spark().isLocal() ? pipeline.spark().master() : "local[*]", settings, adjust);
    }

    /** @param shipment for a cluster's executors */
    static SparkSession forFlows(Pipeline pipeline, boolean continuous, List<String> shipment) {
        Map<String, String> settings =
                new HashMap<>(pipeline.spark().isLocal() ? forOneMachine() : forCluster(pipeline));
        // Scans give their size in memory, and not that of their files.
        settings.put("spark.sql.autoBroadcastJoinThreshold", "24m");
        settings.put("spark.sql.streaming.minBatchesToRetain", "10");
        settings.put("spark.sql.streaming.checkpoint.fileChecksum.enabled", "false");
        settings.put("spark.sql.streaming.checkpointFileManagerClass", Checkpoints.class.getName());
        settings.put("fs." + DurableFileSystem.SCHEME + ".impl", DurableFileSystem.class.getName());
        // State may be far larger than the heap.
        settings.put(
                STATE_STORE + "providerClass",
                "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider");
        settings.put(STATE_STORE + "rocksdb.boundedMemoryUsage", "true");
        settings.put(STATE_STORE + "rocksdb.maxMemoryUsageMB", "256");
        settings.put(STATE_STORE + "rocksdb.trackTotalNumberOfRows", "false");
        // Only a background task folds a changelog into a snapshot, and a short run ends before it starts.
        settings.put(STATE_STORE + "rocksdb.changelogCheckpointing.enabled", Boolean.toString(continuous));
        String jars = Stream.concat(
                        shipment.stream(),
                        Stream.ofNullable(pipeline.spark().properties().get(JARS)))
                .collect(Collectors.joining(","));
        return create(pipeline, pipeline.spark().master(), settings, builder -> builder.config(JARS, jars));
    }

    private static SparkSession create(
            Pipeline pipeline,
            String master,
            Map<String, String> defaults,
            UnaryOperator<SparkSession.Builder> adjust) {
        SparkSession.Builder builder =
                SparkSession.builder().appName(pipeline.name()).master(master);
        settings(pipeline, defaults).forEach(builder::config);
        try {
            SparkSession session = adjust.apply(builder).create();
            HadoopDefaults.dropUnused(session.sparkContext().hadoopConfiguration());
            // As Spark settings they would show in SET and in its logs, secrets too.
            ObjectStores.withDefaults(pipeline.storage().hadoop())
                    .forEach(session.sparkContext().hadoopConfiguration()::set);
            if (session.sparkContext().isLocal()) {
                pipeline.spark()
                        .jars()
                        .forEach(
                                jar -> session.sparkContext().addJar(jar.toUri().toString()));
            }
            return session;
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            if (master.startsWith("spark://") && isStoppedByMaster(failure)) {
                throw new IllegalStateException(
                        "The Spark master at " + master + " does not answer, or has turned Silt away", failure);
            }
            throw new UserError(
                    "Spark cannot start: " + failure.getMessage(), "Check spark.master and spark.properties.", failure);
        }
    }

    /** Spark reports mistakes in its settings at once. A master's silence stops the context while it is being made. */
    private static boolean isStoppedByMaster(Exception failure) {
        return !(failure instanceof SparkThrowable
                        || failure instanceof IllegalArgumentException
                        || failure instanceof IOException)
                || String.valueOf(failure.getMessage()).contains("MetricsSystem");
    }

    private static Map<String, String> forOneMachine() {
        return Map.of(
                "spark.driver.host", "127.0.0.1",
                "spark.sql.shuffle.partitions",
                        Integer.toString(4 * Runtime.getRuntime().availableProcessors()),
                "spark.databricks.delta.snapshotPartitions", "1");
    }

    private static Map<String, String> forCluster(Pipeline pipeline) {
        Map<String, String> settings = new HashMap<>();
        // The address, since nobody else can resolve a container's name.
        settings.put("spark.driver.host", Utils.localHostName());
        settings.put("spark.executor.defaultJavaOptions", "-Dfile.encoding=UTF-8");
        settings.put("spark.executorEnv.LC_ALL", "C.UTF-8");
        // Spark would run tasks on all of a worker's cores in one gigabyte.
        if (!pipeline.spark().properties().containsKey("spark.executor.memory")) {
            settings.put("spark.executor.cores", "1");
        }
        // Spark passes these keys to its own readers, but not to Silt's writers.
        if (pipeline.storage().scheme().equals("s3a")) {
            Stream.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_REGION")
                    .filter(name -> System.getenv(name) != null)
                    .forEach(name -> settings.put("spark.executorEnv." + name, System.getenv(name)));
        }
        return settings;
    }

    /** Silt's, then the user's, then what the tables need. */
    private static Map<String, String> settings(Pipeline pipeline, Map<String, String> defaults) {
        Map<String, String> settings = new HashMap<>(defaults);

        settings.put("spark.ui.enabled", "false");
        // With no page to show them, the records of finished work only fill the heap.
        Stream.of("ui.retainedJobs", "ui.retainedStages", "ui.retainedTasks", "sql.ui.retainedExecutions")
                .forEach(limit -> settings.put("spark." + limit, "10"));
        settings.put("spark.cleaner.periodicGC.interval", "5min");
        // One refresh of a view runs dozens of generated classes, and each that is dropped is compiled and warmed
        // again.
        settings.put("spark.sql.codegen.cache.maxEntries", "2000");
        settings.put(TIME_ZONE, DEFAULT_TIME_ZONE);
        // Delta's reader asks for both where columns are mapped by id.
        settings.put("spark.sql.parquet.fieldId.read.enabled", "true");
        settings.put("spark.sql.parquet.fieldId.write.enabled", "true");
        settings.put("spark.sql.warehouse.dir", pipeline.storage().toString());
        // A class loader for each session would compile each query's code anew.
        settings.put("spark.sql.artifact.isolation.enabled", "false");
        // Silt's own batches and writers share the heap.
        settings.put("spark.memory.fraction", "0.4");
        settings.putAll(pipeline.spark().properties());
        if (System.getProperty(Scratch.SETTING) == null) {
            settings.computeIfAbsent(
                    Scratch.SETTING, unset -> Scratch.claim(pipeline.stateDir()).toString());
        }
        settings.merge(
                "spark.sql.extensions",
                DeltaSparkSessionExtension.class.getName(),
                (theirs, delta) -> theirs.contains(delta) ? theirs : delta + "," + theirs);
        settings.put("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        settings.putAll(FolderLogStore.sparkProperties());
        return settings;
    }
}
