package dev.silt.capture.engine;

import io.debezium.config.Configuration;
import io.debezium.spi.storage.OffsetStorageReader;
import io.debezium.spi.storage.OffsetStorageWriter;
import io.debezium.spi.storage.OffsetStore;
import io.debezium.spi.storage.OffsetStoreProvider;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Gives a connector the offsets of a {@link ConnectorMemory}. It stores none: they are committed with the changes, and
 * the engine is told only afterwards, so that it acknowledges them to the database.
 */
public final class RememberedOffsets implements OffsetStoreProvider {
    static final String NAME = "silt";

    @Override
    public String getName() {
        return NAME;
    }

    @Override
    public OffsetStore create(Configuration config) {
        return new Store(Memories.get(config.getString(Memories.PROPERTY)));
    }

    private record Store(ConnectorMemory memory) implements OffsetStore, OffsetStorageReader {
        @Override
        public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
            return memory.offset(partition);
        }

        @Override
        public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
            Map<Map<String, T>, Map<String, Object>> offsets = new HashMap<>();
            partitions.forEach(partition -> offsets.put(partition, offset(partition)));
            return offsets;
        }

        @Override
        public OffsetStorageReader createReader(String namespace) {
            return this;
        }

        @Override
        public OffsetStorageWriter createWriter(String namespace) {
            return new Writer();
        }

        @Override
        public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> keys) {
            throw new UnsupportedOperationException("The engine reads through the reader");
        }

        @Override
        public Future<Void> set(Map<ByteBuffer, ByteBuffer> values, Callback<Void> callback) {
            throw new UnsupportedOperationException("The engine writes through the writer");
        }

        @Override
        public void configure(Configuration config) {}

        @Override
        public void start() {}

        @Override
        public void stop() {}
    }

    private static final class Writer implements OffsetStorageWriter {
        private final AtomicBoolean moved = new AtomicBoolean();

        @Override
        public void offset(Map<String, ?> partition, Map<String, ?> offset) {
            moved.set(true);
        }

        @Override
        public boolean beginFlush(long timeout, TimeUnit unit) {
            return moved.getAndSet(false);
        }

        @Override
        public void cancelFlush() {}

        @Override
        public Future<Void> doFlush(OffsetStore.Callback<Void> callback) {
            return CompletableFuture.completedFuture(null);
        }
    }
}
