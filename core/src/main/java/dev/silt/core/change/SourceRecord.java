package dev.silt.core.change;

import org.jspecify.annotations.Nullable;

/** A message as the source holds it. */
@SuppressWarnings("ArrayRecordComponent") // Messages are passed on without a copy, and never compared.
public record SourceRecord(
        String topic,
        int partition,
        long offset,
        long timestampMillis,
        byte @Nullable [] key,
        byte @Nullable [] value,
        Headers headers) {

    public SourceRecord(
            String topic,
            int partition,
            long offset,
            long timestampMillis,
            byte @Nullable [] key,
            byte @Nullable [] value) {
        this(topic, partition, offset, timestampMillis, key, value, Headers.NONE);
    }

    public String place() {
        return "topic " + topic + ", partition " + partition + ", offset " + offset;
    }
}
