package dev.silt.bench.contender;

import static org.apache.spark.sql.functions.expr;

import dev.silt.bench.feed.FeedTopic;
import dev.silt.bench.feed.SourceLog;
import dev.silt.bench.peer.BatchWriter;
import dev.silt.bench.peer.PeerJob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Structured Streaming in a JVM of its own: MERGE for SCD 1, AUTO CDC for SCD 2. */
public record SparkPeer(Path root, List<String> javaOptions) implements Contender {
    @Override
    public String name() {
        return "Peer";
    }

    /** The command that runs this class in a peer's JVM, for the caller to add arguments to. */
    public List<String> java(Class<?> main) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + root.resolve("config/jvm.options"),
                "-Xms4g",
                "-Xmx8g",
                "-XX:+UseParallelGC",
                "-XX:ReservedCodeCacheSize=512m",
                "-Dlog4j2.configurationFile=" + root.resolve("config/log4j2-test.properties")));
        command.addAll(javaOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        return command;
    }

    @Override
    public List<String> prepare(Path directory, FeedTopic topic, Job job) {
        List<String> command = java(PeerJob.class);
        command.add("--dir=" + directory);
        command.add("--bootstrap-servers=" + topic.bootstrapServers());
        command.add("--topic=" + topic.name());
        command.add("--history=" + job.history());
        command.add("--once=" + (job.pace() != Job.Pace.CONTINUOUS));
        if (job.pace() == Job.Pace.BATCHES) {
            command.add("--batch-messages=" + Job.BATCH_MESSAGES);
        }
        return command;
    }

    @Override
    public Path table(Path directory) {
        return directory.resolve(BatchWriter.TABLE);
    }

    @Override
    public Dataset<Row> normalize(Dataset<Row> table, boolean history) {
        if (!history) {
            return table.where("NOT " + BatchWriter.DELETED);
        }
        return table.withColumn("__START_AT", expr(SourceLog.commitTimeSql("__START_AT")))
                .withColumn("__END_AT", expr(SourceLog.commitTimeSql("__END_AT")));
    }
}
