package dev.silt.ingest.protobuf;

import dev.silt.ingest.binary.JsonOutput;

/** Writes one Protobuf value as JSON. It has no state, so threads can share it. */
@FunctionalInterface
interface ValueWriter {
    /** Takes what {@link Wire#read} gave: the bits of a number, or a span of the bytes. */
    void write(byte[] bytes, long value, JsonOutput output);
}
