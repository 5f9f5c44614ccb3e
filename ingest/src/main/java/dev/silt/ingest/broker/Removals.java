package dev.silt.ingest.broker;

import dev.silt.core.error.UserError;
import dev.silt.core.json.VersionedJson;
import dev.silt.core.storage.WholeFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import kafka.log.LogManager;
import kafka.server.BrokerServer;
import kafka.server.KafkaRaftServer;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

/** Requests to take messages out of the embedded broker. They are files in its folder, so any process can make one. */
public final class Removals implements AutoCloseable {
    private static final String FOLDER = "removals";
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Logger LOG = LoggerFactory.getLogger(Removals.class);

    private final Path folder;
    private final LogManager logs;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "silt-removals"));

    /** Its fields, and those of its parts, are part of the storage format. */
    record Request(List<Part> parts) {}

    record Part(String topic, int partition, Set<Long> offsets) {}

    /** Carries them out until it is closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // A round reports its own failure.
    Removals(Path dataDir, KafkaRaftServer server) throws IllegalAccessException {
        folder = dataDir.resolve(FOLDER);
        // Kafka has no request that deletes one message, and its server does not hand out its logs.
        logs = ((BrokerServer) ((Option<?>) FieldUtils.readField(server, "broker", true)).get()).logManager();
        timer.scheduleWithFixedDelay(this::serve, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
    }

    /**
     * Returns once no file of the broker holds these messages.
     *
     * @param keepAlive is called meanwhile, to carry the broker on should its process end
     */
    public static void request(Path dataDir, Map<TopicPartition, Set<Long>> offsets, Runnable keepAlive)
            throws InterruptedException {
        List<Part> parts = offsets.entrySet().stream()
                .map(part -> new Part(part.getKey().topic(), part.getKey().partition(), part.getValue()))
                .toList();
        try {
            Path file = Files.createDirectories(dataDir.resolve(FOLDER)).resolve(UUID.randomUUID() + ".json");
            WholeFile.write(file, VersionedJson.print(new Request(parts)));
            while (Files.exists(file)) {
                keepAlive.run();
                Thread.sleep(POLL.toMillis() / 5);
            }
            if (Files.deleteIfExists(failureOf(file))) {
                throw new UserError(
                        "The embedded broker could not rewrite its files in " + dataDir,
                        "The log of the process that runs it says why. Mend that, and erase again.");
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Path failureOf(Path request) {
        return Path.of(request + ".failed");
    }

    private void serve() {
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> requests = Files.newDirectoryStream(folder, "*.json")) {
                for (Path request : requests) {
                    serve(request);
                }
            } catch (IOException failure) {
                LOG.warn("The requests in {} cannot be served: {}", folder, failure.toString());
            }
        }
    }

    private void serve(Path file) throws IOException {
        try {
            List<Part> waiting =
                    VersionedJson.parse(Files.readString(file), file.toString(), Request.class).parts().stream()
                            .filter(part -> !remove(part))
                            .toList();
            if (waiting.isEmpty()) {
                Files.delete(file);
            }
        } catch (IOException | RuntimeException failure) {
            LOG.warn("Messages cannot be taken out of the embedded broker: {}", failure.toString());
            Files.move(file, failureOf(file));
        }
    }

    private boolean remove(Part part) {
        TopicPartition partition = new TopicPartition(part.topic(), part.partition());
        Option<UnifiedLog> log = logs.getLog(partition, false);
        if (log.isEmpty()) {
            return true;
        }
        logs.abortAndPauseCleaning(partition);
        try {
            return new SegmentRewrite(log.get(), new TreeSet<>(part.offsets())).run();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } finally {
            logs.resumeCleaning(partition);
        }
    }

    /** Waits for the round that is under way, since an interrupt would close the log's files. */
    @Override
    public void close() {
        if (!timer.isShutdown()) {
            CompletableFuture.runAsync(timer::shutdown, timer).join();
        }
    }
}
