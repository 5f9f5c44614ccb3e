package dev.silt.bench.scale;

import dev.silt.bench.feed.FeedBroker;
import dev.silt.bench.feed.TopicWriter;
import dev.silt.bench.measure.Program;
import dev.silt.bench.peer.PeerSession;
import dev.silt.ingest.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import org.jspecify.annotations.Nullable;

/** One table in a local folder, and its topic: a row for each key, and then updates of keys at random. */
final class Scatter implements AutoCloseable {
    private static final String TOPIC = "updates";
    private static final String PIPELINE = """
            name: scatter
            storage: ./lake
            state_dir: ./state/${REPLICA}
            kafka: {bootstrap_servers: "%s"}
            http: {port: "${PORT:-0}"}
            sources:
              updates: {kafka: {topic: updates, format: json}, schema: "id BIGINT, seq BIGINT, note STRING"}
            tables:
              orders:
                apply_changes: {from: updates, keys: [id], sequence_by: [seq], writers: %d}
                properties: %s
            """;

    private final String silt;
    private final Path directory;
    private final EmbeddedBroker broker;
    private final TopicWriter topic;
    private final Random random;
    private final long[] lastOfKey;
    private @Nullable SparkSession spark;
    private long sent;

    /** @param properties the table's, as YAML */
    Scatter(String silt, Path directory, long seed, int rows, int writers, String properties) throws Exception {
        this.silt = silt;
        this.directory = directory;
        this.random = new Random(seed);
        this.lastOfKey = new long[rows];
        this.broker = EmbeddedBroker.start(directory.resolve("kafka"), FeedBroker.OVERRIDES);
        this.topic = new TopicWriter(broker.bootstrapServers(), TOPIC, "lz4");
        Files.writeString(pipeline(), PIPELINE.formatted(broker.bootstrapServers(), writers, properties));
    }

    Path table() {
        return directory.resolve("lake/orders");
    }

    long sent() {
        return sent;
    }

    /** The messages have no key, so nothing but the router brings a key's changes together. */
    void send(int count) {
        for (int number = 0; number < count; number++) {
            int key = sent < lastOfKey.length ? (int) sent : random.nextInt(lastOfKey.length);
            lastOfKey[key] = ++sent;
            String json = "{\"id\":" + key + ",\"seq\":" + sent + ",\"note\":\"" + Long.toHexString(random.nextLong())
                    + "\"}";
            topic.send(null, json.getBytes(StandardCharsets.UTF_8), place -> {});
        }
        topic.flush();
    }

    /** @param before variables, and then any program that starts Silt */
    Program run(String name, List<String> before, String... options) throws IOException {
        List<String> words = new ArrayList<>(List.of("env", "REPLICA=" + name, "TMPDIR=" + directory));
        words.addAll(before);
        words.addAll(List.of(silt, "run", pipeline().toString()));
        words.addAll(List.of(options));
        return new Program(words, directory.resolve(name + ".log"));
    }

    /** Reads all of the table with delta-spark, as a new reader would, and tells whether it holds all that was sent. */
    boolean readsAsSent() {
        if (spark == null) {
            spark = PeerSession.start(directory);
        }
        DeltaLog.clearCache();
        Row sums = spark.sql("SELECT count(*), sum(seq), max(note) FROM delta.`" + table() + "`")
                .first();
        return sums.getLong(0) == lastOfKey.length
                && sums.getLong(1) == LongStream.of(lastOfKey).sum();
    }

    private Path pipeline() {
        return directory.resolve("pipeline.yaml");
    }

    @Override
    public void close() {
        try (broker;
                topic) {
            if (spark != null) {
                spark.stop();
            }
        }
    }
}
