package dev.silt.bench.peer;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.JsonByteArray;
import io.debezium.engine.spi.OffsetCommitPolicy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * Debezium's embedded engine on Postgres, tuned for throughput, until it has seen a known number of events. Its first
 * run takes the snapshot. As a process of its own it has no sink, and converts nothing.
 */
@SuppressWarnings("NullAway.Init") // picocli sets the options.
public final class DebeziumJob implements Callable<Integer> {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final Map<String, String> TUNING = Map.ofEntries(
            Map.entry("max.batch.size", "8192"),
            Map.entry("max.queue.size", "32768"),
            Map.entry("poll.interval.ms", "10"),
            Map.entry("snapshot.fetch.size", "20000"),
            // Each reader keeps a converter and a Postgres backend busy, and cutting chunks costs scans of its own.
            Map.entry("snapshot.max.threads", String.valueOf(Math.max(1, CORES / 2))),
            Map.entry("converter.schemas.enable", "false"),
            Map.entry("decimal.handling.mode", "string"),
            Map.entry("extended.headers.enabled", "false"),
            Map.entry("statistics.metrics.enabled", "false"),
            Map.entry("errors.max.retries", "0"));
    private static final Map<String, String> PRODUCER = Map.of(
            "compression.type", "lz4",
            "batch.size", String.valueOf(512 << 10),
            "linger.ms", "100",
            "buffer.memory", String.valueOf(128 << 20),
            "send.buffer.bytes", "-1");

    @Option(names = "--database", required = true)
    URI database;

    @Option(names = "--user", required = true)
    String user;

    @Option(names = "--password", required = true)
    String password;

    @Option(names = "--slot", required = true)
    String slot;

    @Option(names = "--offsets", required = true)
    Path offsets;

    @Option(names = "--events", required = true)
    long events;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new DebeziumJob()).execute(arguments));
    }

    public static String topic(String slot) {
        return slot + ".public." + BatchWriter.TABLE;
    }

    @Override
    public Integer call() {
        start(DebeziumEngine.create(Connect.class), 1, event -> {}, () -> {}).join();
        return 0;
    }

    /** Completes once Kafka holds every event. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure for the flush.
    CompletableFuture<Void> startIntoKafka(String bootstrapServers) {
        Properties settings = Overrides.over(PRODUCER, "producer.");
        settings.put("bootstrap.servers", bootstrapServers);
        var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        var stored = new CompletableFuture<Void>();
        return start(
                DebeziumEngine.create(JsonByteArray.class),
                CORES,
                event -> producer.send(
                        new ProducerRecord<>(event.destination(), event.key(), event.value()), (position, failure) -> {
                            if (failure != null) {
                                stored.completeExceptionally(failure);
                            }
                        }),
                () -> {
                    producer.close();
                    stored.complete(null);
                    stored.join();
                });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the engine to stop.
    private <T> CompletableFuture<Void> start(
            DebeziumEngine.Builder<ChangeEvent<T, T>> builder,
            int threads,
            Consumer<ChangeEvent<T, T>> sink,
            Runnable flush) {
        var done = new CompletableFuture<Void>();
        var missing = new AtomicLong(events);
        DebeziumEngine<ChangeEvent<T, T>> engine = builder.using(settings(threads))
                .using(OffsetCommitPolicy.always())
                .using((success, message, failure) ->
                        done.completeExceptionally(new IllegalStateException(message, failure)))
                .notifying((batch, committer) -> {
                    batch.forEach(sink);
                    long left = missing.addAndGet(-batch.size());
                    if (left < 0) {
                        throw new IllegalStateException("Debezium sent more than the " + events + " events expected");
                    }
                    if (left == 0) {
                        flush.run();
                        committer.markProcessed(batch.get(batch.size() - 1));
                        committer.markBatchFinished();
                        done.complete(null);
                    }
                })
                .build();
        new Thread(engine, "debezium").start();
        done.thenRunAsync(() -> close(engine));
        return done;
    }

    private static void close(DebeziumEngine<?> engine) {
        try {
            engine.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Properties settings(int threads) {
        Map<String, String> settings = new HashMap<>(TUNING);
        settings.put("record.processing.threads", String.valueOf(threads));
        settings.put("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
        settings.put("plugin.name", "pgoutput");
        settings.put("publication.autocreate.mode", "filtered");
        settings.put("table.include.list", "public." + BatchWriter.TABLE);
        // Silt writes messages of its own to the log, which every slot of the database gets.
        settings.put("message.prefix.exclude.list", ".*");
        Stream.of("name", "topic.prefix", "slot.name", "publication.name").forEach(key -> settings.put(key, slot));
        settings.put("offset.storage.file.filename", offsets.toString());
        settings.put("database.hostname", database.getHost());
        settings.put("database.port", String.valueOf(database.getPort()));
        settings.put("database.dbname", database.getPath().substring(1));
        settings.put("database.user", user);
        settings.put("database.password", password);
        return Overrides.over(settings, "debezium.");
    }
}
