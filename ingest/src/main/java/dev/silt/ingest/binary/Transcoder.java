package dev.silt.ingest.binary;

/** Reads one binary value and writes its JSON. It has no state, so threads can share it. */
@FunctionalInterface
public interface Transcoder {
    /** Throws {@link Malformed}. */
    void transcode(BinaryInput input, JsonOutput output);
}
