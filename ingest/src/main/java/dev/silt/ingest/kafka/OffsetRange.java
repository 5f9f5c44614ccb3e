package dev.silt.ingest.kafka;

/** The offsets that a partition holds, up to but not including the first of a transaction that is still open. */
record OffsetRange(long start, long end) {
    long countFrom(long offset) {
        return Math.max(0, end - Math.max(start, offset));
    }
}
