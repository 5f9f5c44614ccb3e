package dev.silt.capture.engine;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.spi.OffsetCommitPolicy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a connector on Debezium's embedded engine. It ends at the first failure. */
public final class LogStream implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogStream.class);

    /** Under the connector's own. */
    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry("heartbeat.interval.ms", "1000"),
            Map.entry("poll.interval.ms", "20"),
            Map.entry("max.batch.size", "2048"),
            Map.entry("max.queue.size", "4096"),
            Map.entry("max.queue.size.in.bytes", Integer.toString(24 << 20)),
            Map.entry("event.converting.failure.handling.mode", "fail"),
            Map.entry("extended.headers.enabled", "false"),
            Map.entry("statistics.metrics.enabled", "false"),
            Map.entry("record.processing.threads", "1"));

    private static final Map<String, String> FIXED = Map.of(
            "name", "silt",
            "offset.storage", RememberedOffsets.NAME,
            "schema.history.internal", RememberedHistory.class.getName(),
            "skipped.operations", "none",
            "tombstones.on.delete", "false",
            "errors.max.retries", "0");

    /** Takes batches in the order of the log, on the engine's thread. It may block. */
    @FunctionalInterface
    public interface Receiver {
        void receive(List<SourceRecord> batch) throws InterruptedException;
    }

    private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
    private final CompletableFuture<Void> polling = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Map<Map<String, ?>, Receipt> receipts = new ConcurrentHashMap<>();

    private record Receipt(
            ChangeEvent<SourceRecord, SourceRecord> event,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer) {}

    /** Starts the connector that the properties name, from the offsets that {@code memory} holds. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public LogStream(Map<String, String> connector, ConnectorMemory memory, Receiver receiver) {
        String memoryId = Memories.register(memory);
        ended.whenComplete((nothing, failure) -> Memories.forget(memoryId));
        Properties properties = new Properties();
        List.of(DEFAULTS, connector, FIXED).forEach(properties::putAll);
        properties.put(Memories.PROPERTY, memoryId);
        engine = DebeziumEngine.create(Connect.class)
                .using(properties)
                .using(OffsetCommitPolicy.always())
                .using(new DebeziumEngine.ConnectorCallback() {
                    @Override
                    public void pollingStarted() {
                        polling.complete(null);
                    }
                })
                .using((success, message, failure) -> end(success, message, failure))
                .notifying((events, committer) -> {
                    ChangeEvent<SourceRecord, SourceRecord> last = events.get(events.size() - 1);
                    receipts.put(last.value().sourcePartition(), new Receipt(last, committer));
                    receiver.receive(events.stream().map(ChangeEvent::value).toList());
                    committer.markBatchFinished();
                })
                .build();
        Thread thread = new Thread(engine, "silt-debezium");
        thread.setDaemon(true);

        thread.start();
    }

    /** Fails with the connector's failure. */
    public CompletableFuture<Void> ended() {
        return ended.copy();
    }

    /** Lets the database discard its log up to this record, which is durable elsewhere. */
    public void acknowledge(SourceRecord record) throws InterruptedException {
        Receipt receipt = receipts.get(record.sourcePartition());
        if (receipt != null) {
            DebeziumEngine.Offsets offsets = receipt.committer().buildOffsets();
            record.sourceOffset().forEach(offsets::set);
            receipt.committer().markProcessed(receipt.event(), offsets);
        }
    }

    private void end(boolean success, String message, @Nullable Throwable failure) {
        if (success) {
            ended.complete(null);
        } else {
            ended.completeExceptionally(failure == null ? new IllegalStateException(message) : failure);
        }
    }

    /** The engine refuses to stop while it starts, so this waits for that. */
    @Override
    public void close() {
        CompletableFuture.anyOf(polling, ended).exceptionally(failure -> null).join();
        try {
            if (!ended.isDone()) {
                engine.close();
            }
        } catch (IOException | IllegalStateException stoppingByItself) {
            LOG.debug("The engine was stopping already", stoppingByItself);
        }
        ended.exceptionally(failure -> null).join();
    }
}
