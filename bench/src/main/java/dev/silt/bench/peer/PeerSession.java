package dev.silt.bench.peer;

import dev.silt.table.storage.HadoopDefaults;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;

/**
 * Spark as its users tune it for one small machine. A system property overrides any setting. Auto compaction stays off,
 * because it rewrites the table's small files after every MERGE.
 */
public final class PeerSession {
    static final String DELETION_VECTORS = "spark.databricks.delta.properties.defaults.enableDeletionVectors";

    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("spark.master", "local[" + CORES + "]"),
            Map.entry("spark.driver.host", "127.0.0.1"),
            Map.entry("spark.ui.enabled", "false"),
            Map.entry("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension"),
            Map.entry("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog"),
            Map.entry("spark.sql.session.timeZone", "UTC"),
            Map.entry("spark.sql.shuffle.partitions", String.valueOf(CORES)),
            Map.entry("spark.shuffle.compress", "false"),
            // By measured sizes only: an estimate this high would broadcast all the keys of the table.
            Map.entry("spark.sql.adaptive.autoBroadcastJoinThreshold", "64m"),
            Map.entry("spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "1g"),
            Map.entry("spark.databricks.delta.snapshotPartitions", "1"),
            Map.entry("spark.databricks.delta.merge.materializeSource.rddStorageLevel", "MEMORY_AND_DISK"),
            Map.entry(DELETION_VECTORS, "true"),
            Map.entry("spark.databricks.delta.properties.defaults.dataSkippingNumIndexedCols", "1"));

    private PeerSession() {}

    public static SparkSession start(Path directory) {
        return start(directory, Map.of());
    }

    public static SparkSession start(Path directory, Map<String, String> more) {
        var conf = new SparkConf();
        more.forEach(conf::set);
        SETTINGS.forEach(conf::setIfMissing);
        conf.set("spark.local.dir", directory.resolve("spark-local").toString());
        conf.set("spark.sql.warehouse.dir", directory.resolve("warehouse").toString());
        SparkSession session = SparkSession.builder().config(conf).getOrCreate();
        HadoopDefaults.dropUnused(session.sparkContext().hadoopConfiguration());
        return session;
    }

    static DataStreamReader kafka(SparkSession spark, String bootstrapServers, String topic) {
        return spark.readStream()
                .format("kafka")
                .option("subscribe", topic)
                .option("startingOffsets", "earliest")
                .option("kafka.bootstrap.servers", bootstrapServers)
                .option("kafka.max.poll.records", 10_000)
                .option("kafka.max.partition.fetch.bytes", 8 << 20)
                .option("kafka.receive.buffer.bytes", -1);
    }
}
