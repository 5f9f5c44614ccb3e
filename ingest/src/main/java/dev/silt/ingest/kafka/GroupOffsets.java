package dev.silt.ingest.kafka;

import dev.silt.core.change.ChangeSink;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies the tables' committed cursors to a consumer group, only so that Kafka's tools show lag. Nothing reads them. */
final class GroupOffsets {
    private static final Logger LOG = LoggerFactory.getLogger(GroupOffsets.class);
    private static final Duration INTERVAL = Duration.ofSeconds(5);
    private static final Duration LAST_WAIT = Duration.ofMillis(500);

    private final ClusterAdmin admin;
    private final String groupId;
    private final Set<ChangeSink> sinks = Collections.newSetFromMap(new IdentityHashMap<>());
    private Map<TopicPartition, OffsetAndMetadata> sent = Map.of();
    private CompletableFuture<Void> answer = CompletableFuture.completedFuture(null);
    private long dueNanos = System.nanoTime() + INTERVAL.toNanos();

    GroupOffsets(ClusterAdmin admin, String groupId) {
        this.admin = admin;
        this.groupId = groupId;
    }

    synchronized void track(ChangeSink sink) {
        sinks.add(sink);
    }

    synchronized void publishIfDue() {
        if (System.nanoTime() - dueNanos >= 0 && answer.isDone()) {
            dueNanos = System.nanoTime() + INTERVAL.toNanos();
            publish();
        }
    }

    synchronized void publishLast() {
        publish();
        try {
            answer.get(LAST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException failure) {
            LOG.debug("Group {} may lack the last offsets: {}", groupId, failure.toString());
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
        }
    }

    /** A partition shows its slowest table. */
    private void publish() {
        List<ChangeSink> reporting = List.copyOf(sinks);
        sinks.removeIf(sink -> !sink.isOpen());
        Map<TopicPartition, OffsetAndMetadata> offsets = reporting.stream()
                .flatMap(sink -> sink.committed().stream())
                .collect(Collectors.toMap(
                        Catalog::partitionOf,
                        cursor -> new OffsetAndMetadata(cursor.nextOffset()),
                        (one, other) -> one.offset() <= other.offset() ? one : other));
        if (!offsets.isEmpty() && (!offsets.equals(sent) || answer.isCompletedExceptionally())) {
            sent = offsets;
            answer = admin.commit(groupId, offsets);
        }
    }
}
