package dev.silt.ingest.order;

/**
 * What one message says of its place in a database's log, before the rules that depend on earlier messages.
 *
 * @param log differs between logs whose positions cannot be compared
 * @param commitMillis the source's own time, or 0
 */
public record SourcePosition(
        Connector connector,
        Kind kind,
        long log,
        long major,
        long minor,
        long fine,
        long transaction,
        long commitMillis) {

    /** What may be concluded from the position. */
    public enum Kind {
        /** A streamed change whose position never falls while the log stays the same. */
        COMMITTED,
        /** The same, for a GoldenGate change other than an insert, which no initial load writes. */
        REVISED,
        /** A streamed Postgres change that has only the position at which it was written, which may fall. */
        WRITTEN,
        /** A Postgres snapshot row that holds everything committed before its position. */
        SNAPSHOT_START,
        /** Any other snapshot row. */
        SNAPSHOT
    }
}
