package dev.silt.bench.feed;

/** A table's row count and the exclusive or of its rows' hashes. */
public record Digest(long rows, long checksum) {
    static final Digest EMPTY = new Digest(0, 0);

    Digest plus(long rowHash) {
        return new Digest(rows + 1, checksum ^ rowHash);
    }
}
