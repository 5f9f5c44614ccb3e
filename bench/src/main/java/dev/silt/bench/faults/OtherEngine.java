package dev.silt.bench.faults;

import dev.silt.bench.peer.PeerSession;
import dev.silt.table.SharedSpark;
import dev.silt.table.storage.FolderLogStore;
import dev.silt.table.storage.Minio;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Somebody else's Spark, with the log store that the manual asks for. It reaches the store past the proxy. */
final class OtherEngine implements AutoCloseable {
    private final Site site;
    private @Nullable SparkSession spark;

    OtherEngine(Site site) {
        this.site = site;
    }

    /** @param statement has {@code %s} for the table */
    void run(String statement, Target table) {
        if (spark == null) {
            Map<String, String> settings = new HashMap<>(FolderLogStore.sparkProperties());
            settings.putAll(SharedSpark.FOR_FEW_ROWS);
            Minio.properties(Minio.shared().endpoint)
                    .forEach((name, value) -> settings.put("spark.hadoop." + name, value));
            settings.put("spark.hadoop.fs.s3a.input.stream.type", "classic");
            settings.put("spark.databricks.delta.vacuum.logging.enabled", "true");
            settings.put("spark.sql.sources.parallelPartitionDiscovery.parallelism", "2");
            spark = PeerSession.start(site.setup.directory(), settings);
        }
        spark.sql(statement.formatted("delta.`" + site.storage.resolve(table.name) + "`"))
                .collectAsList();
    }

    @Override
    public void close() {
        if (spark != null) {
            spark.stop();
        }
    }
}
