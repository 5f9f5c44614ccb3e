package dev.silt.bench.feed;

/**
 * The source database's log. Transaction 0 is the snapshot and each later one holds a single change, so positions and
 * commit times rise together and never tie.
 */
public final class SourceLog {
    private static final long SNAPSHOT_LSN = 24_000_000_000L;
    private static final long LSNS_PER_TRANSACTION = 312;
    private static final long COMMIT_RECORD_BYTES = 48;
    private static final long SNAPSHOT_MICROS = 1_767_225_600_000_000L;
    private static final long MICROS_PER_TRANSACTION = 1_000;

    private SourceLog() {}

    static long lsn(int transaction) {
        return SNAPSHOT_LSN + transaction * LSNS_PER_TRANSACTION;
    }

    static long previousCommitLsn(int transaction) {
        return lsn(transaction) - COMMIT_RECORD_BYTES;
    }

    static long commitMicros(int transaction) {
        return SNAPSHOT_MICROS + transaction * MICROS_PER_TRANSACTION;
    }

    /** SQL for the commit time of the LSN in a column, which makes the two kinds of SCD 2 interval comparable. */
    public static String commitTimeSql(String lsnColumn) {
        return "timestamp_micros(%d + (%s - %d) DIV %d * %d)"
                .formatted(SNAPSHOT_MICROS, lsnColumn, SNAPSHOT_LSN, LSNS_PER_TRANSACTION, MICROS_PER_TRANSACTION);
    }
}
