package dev.silt.bench.contender;

import dev.silt.bench.feed.FeedTopic;
import dev.silt.bench.feed.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Silt through its command line, with default settings. */
public record Silt(Path root) implements Contender {
    private static final String PIPELINE = """
            name: bench
            storage: ./lake
            state_dir: ./state
            kafka: {bootstrap_servers: "%s"}
            http: {port: 0}
            sources:
              order_events:
                kafka: {topic: %s, format: debezium-json}
                schema: %s
            tables:
              orders:
                apply_changes:
                  from: order_events
                  keys: [id]
                  scd_type: %d
            """;

    /** The launcher builds Silt when it has to, which must not fall into a measurement. */
    public void build() throws IOException, InterruptedException {
        Process launcher = new ProcessBuilder(launcher(), "--help")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (launcher.waitFor() != 0) {
            throw new IOException(launcher() + " --help exited with " + launcher.exitValue());
        }
    }

    @Override
    public String name() {
        return "Silt";
    }

    @Override
    public List<String> prepare(Path directory, FeedTopic topic, Job job) throws IOException {
        String pipeline =
                PIPELINE.formatted(topic.bootstrapServers(), topic.name(), Order.SCHEMA, job.history() ? 2 : 1);
        if (job.pace() == Job.Pace.BATCHES) {
            pipeline += "      max_batch_rows: " + Job.BATCH_CHANGES + "\n";
        }
        String file =
                Files.writeString(directory.resolve("pipeline.yaml"), pipeline).toString();
        return job.pace() == Job.Pace.CONTINUOUS
                ? List.of(launcher(), "run", file)
                : List.of(launcher(), "run", file, "--once");
    }

    @Override
    public Path table(Path directory) {
        return directory.resolve("lake/orders");
    }

    @Override
    public Dataset<Row> normalize(Dataset<Row> table, boolean history) {
        return table;
    }

    public String launcher() {
        return root.resolve("bin/silt").toString();
    }
}
