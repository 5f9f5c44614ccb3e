package dev.silt.apply.batch;

/** A point that a flow has reached, which is committed with its cursors and without waiting for a change. */
public record Milestone(String flow, Kind kind) {

    public enum Kind {
        /** The source has declared its columns. */
        COLUMNS,
        /** It has done so at the start of a snapshot. */
        SNAPSHOT,
        SWEEP,
        /** A seed has been read to its end. */
        SEEDED
    }
}
