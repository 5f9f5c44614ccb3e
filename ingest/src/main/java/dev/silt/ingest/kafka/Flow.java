package dev.silt.ingest.kafka;

import static java.util.Objects.requireNonNull;

import dev.silt.core.change.ChangeSink;
import dev.silt.core.change.Cursor;
import dev.silt.core.change.RowShape;
import dev.silt.ingest.captured.CapturedDecoders;
import dev.silt.ingest.format.RunDecoder;
import dev.silt.ingest.format.SourceDecoder;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.SchemaStore;
import dev.silt.spec.model.StartFrom;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One subscription: a source on its way to a sink. */
final class Flow {
    private final KafkaSource source;
    private final StartFrom startFrom;
    private final ChangeSink sink;
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private final Map<TopicPartition, Lane> lanes = new LinkedHashMap<>();
    private final Future<?> written;
    private @Nullable RunDecoder decoder;
    private boolean hasEnd;

    Flow(KafkaSource source, StartFrom startFrom, ChangeSink sink, Future<?> written) {
        this.written = written;
        this.source = source;
        this.startFrom = startFrom;
        this.sink = sink;
    }

    KafkaSource source() {
        return source;
    }

    StartFrom startFrom() {
        return startFrom;
    }

    ChangeSink sink() {
        return sink;
    }

    Map<TopicPartition, Lane> lanes() {
        return lanes;
    }

    /** Whether the flow has met the cluster, after which new partitions are read from their start. */
    boolean hasBegun() {
        return decoder != null;
    }

    /** Whether it is time to learn where the flow ends. */
    boolean needsEnd() {
        return !hasEnd && written.isDone();
    }

    boolean hasEnd() {
        return hasEnd;
    }

    void endAt(Map<TopicPartition, OffsetRange> ranges) {
        lanes.forEach((partition, lane) -> lane.stopAt(
                ranges.containsKey(partition) ? ranges.get(partition).end() : lane.next()));
        hasEnd = true;
    }

    /** None for a flow that leaves them behind for a snapshot. */
    List<Cursor> committed() {
        return startFrom instanceof StartFrom.Snapshot ? List.of() : sink.committed();
    }

    /** Shares the decoder of another flow of this source where it can. */
    void begin(Collection<Flow> others, CapturedDecoders captured) {
        if (source.schemaStore() instanceof SchemaStore.Topic schemas) {
            decoder = captured.of(schemas);
            return;
        }
        Optional<RowShape> known = sink.knownShape();
        decoder = others.stream()
                .filter(other -> other.hasBegun() && other.decodesLike(source))
                .map(Flow::decoder)
                .distinct()
                .filter(shared -> shared.admit(known))
                .findFirst()
                .orElseGet(() -> {
                    SourceDecoder own = new SourceDecoder(source);
                    own.admit(known);
                    return own;
                });
    }

    RunDecoder decoder() {
        return requireNonNull(decoder);
    }

    long backlog() {
        long backlog = 0;
        for (Lane lane : lanes.values()) {
            backlog += lane.backlog();
        }
        return backlog;
    }

    void fail(RuntimeException cause) {
        if (isLive()) {
            sink.fail(cause);
        }
        finish();
    }

    void finish() {
        done.complete(null);
    }

    boolean isLive() {
        return !done.isDone() && sink.isOpen();
    }

    CompletableFuture<Void> done() {
        return done;
    }

    private boolean decodesLike(KafkaSource other) {
        return source.name().equals(other.name())
                && source.format() == other.format()
                && Objects.equals(source.schema(), other.schema());
    }
}
