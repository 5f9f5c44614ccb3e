package dev.silt.ingest.kafka;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Ends a poll once its values are large enough. The consumer's own limits count compressed bytes or messages, and a few
 * megabytes can expand beyond the heap. When a deserializer refuses a message, the poll returns those before it, and the
 * next poll begins with that one.
 */
final class PollLimit extends ByteArrayDeserializer {
    static final long MAX_BYTES = 16 << 20;

    private long bytes;

    void reset() {
        bytes = 0;
    }

    @Override
    public byte[] deserialize(String topic, Headers headers, ByteBuffer value) {
        if (bytes >= MAX_BYTES) {
            throw new SerializationException("The poll is full");
        }
        bytes += value == null ? 0 : value.remaining();
        return super.deserialize(topic, headers, value);
    }
}
