package dev.silt.ingest.kafka;

import dev.silt.core.change.ChangeSink;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.StartFrom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Reads any number of sources into any number of sinks, on one consumer and one thread. */
public interface SourceReader extends AutoCloseable {

    /** How long a reader goes on. */
    enum Mode {
        /** Up to where the source ended when its subscription began. */
        ONCE,
        CONTINUOUS
    }

    /**
     * Delivers a source to a sink, from the sink's committed cursors or else from {@code startFrom}.
     *
     * @return completes normally when there is no more to deliver: the end is reached in {@link Mode#ONCE}, the sink has
     *     closed or was failed, or the reader is closed. A failure is told to the sink alone.
     */
    CompletableFuture<Void> subscribe(KafkaSource source, StartFrom startFrom, ChangeSink sink);

    /** Reads from now on, and in either mode ends where the source ends when {@code written} completes. */
    CompletableFuture<Void> subscribe(
            KafkaSource source, StartFrom startFrom, ChangeSink sink, CompletionStage<?> written);

    /** Begins to read. Subscriptions made before this share their first fetch. */
    void start();

    /** Ends the run in hand; no sink receives anything afterwards. */
    @Override
    void close();
}
