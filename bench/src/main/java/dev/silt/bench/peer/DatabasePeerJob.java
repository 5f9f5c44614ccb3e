package dev.silt.bench.peer;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** Debezium into Kafka into MERGE, in one JVM. With {@code --once} MERGE waits for the last event, and takes one batch. */
public final class DatabasePeerJob implements Callable<Integer> {
    @Mixin
    DebeziumJob debezium = new DebeziumJob();

    @Mixin
    PeerJob merge = new PeerJob();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new DatabasePeerJob()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        CompletableFuture<Void> captured = debezium.startIntoKafka(merge.bootstrapServers);
        SparkSession spark = PeerSession.start(merge.directory);
        if (merge.once) {
            merge.prepare(spark);
            captured.join();
            merge.start(spark).awaitTermination();
        } else {
            StreamingQuery query = merge.start(spark);
            captured.join();
            // The first call can be answered by a look at the topic that began before the last event was stored.
            query.processAllAvailable();
            query.processAllAvailable();
        }
        return 0;
    }
}
