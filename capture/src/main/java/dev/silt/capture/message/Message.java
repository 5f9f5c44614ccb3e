package dev.silt.capture.message;

import java.util.List;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A message for a table's topic, with all of its headers. */
@SuppressWarnings("ArrayRecordComponent") // Messages are passed on, and never compared.
public record Message(byte @Nullable [] key, byte[] value, List<Header> headers) {
    public static final int MAX_BYTES = 16 << 20;

    public int size() {
        int size = value.length + (key == null ? 0 : key.length);
        for (Header header : headers) {
            size += header.value().length;
        }
        return size;
    }
}
