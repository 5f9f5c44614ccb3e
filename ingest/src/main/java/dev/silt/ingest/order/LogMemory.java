package dev.silt.ingest.order;

import dev.silt.core.change.LogPosition;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.error.UserError;
import dev.silt.ingest.order.SourcePosition.Kind;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/** How far one source table's changes have come in one partition. */
final class LogMemory {
    static final int SAVED_VALUES = 7;

    /** Commit times are taken just before the commit is logged, so neighbours in the log can have them reversed. */
    private static final long CLOCK_SLACK_MILLIS = 1000;

    private long log;

    /** On Postgres the latest snapshot's position. In a trail, 1 once it has shown more than inserts. */
    private long floor;

    private long transaction;
    private long transactionMajor;
    private long highestMajor;
    private long highestMinor;
    private long latestCommitMillis;

    LogMemory() {}

    LogMemory(PrimitiveIterator.OfLong saved) {
        log = saved.nextLong();
        floor = saved.nextLong();
        transaction = saved.nextLong();
        transactionMajor = saved.nextLong();
        highestMajor = saved.nextLong();
        highestMinor = saved.nextLong();
        latestCommitMillis = saved.nextLong();
    }

    LongStream save() {
        return LongStream.of(log, floor, transaction, transactionMajor, highestMajor, highestMinor, latestCommitMillis);
    }

    /** Throws, and remembers nothing, when the position cannot be compared with the earlier ones. */
    LogPosition place(SourcePosition given, SourceRecord record) {
        if (log != 0 && log != given.log()) {
            throw startedOver(record, "it comes from another binlog or another kind of database than those before it");
        }
        long major = given.connector() == Connector.POSTGRES ? raised(given) : given.major();
        if (given.kind() == Kind.SNAPSHOT_START) {
            floor = major;
        } else if (given.kind() != Kind.SNAPSHOT) {
            followStream(given, major, record);
        }
        log = given.log();
        return new LogPosition(0, major, given.minor(), given.fine(), given.transaction());
    }

    /** A transaction that overlaps the snapshot, or a restart of the connector, can carry too low an LSN. */
    private long raised(SourcePosition given) {
        boolean sameTransaction = given.transaction() != 0 && given.transaction() == transaction;
        return Math.max(given.major(), Math.max(floor, sameTransaction ? transactionMajor : 0));
    }

    private void followStream(SourcePosition given, long major, SourceRecord record) {
        boolean falls = major < highestMajor || (major == highestMajor && given.minor() < highestMinor);
        if (given.kind() == Kind.REVISED) {
            // A replay would have been seen before.
            if (falls && floor == 0) {
                throw belowLoad(record);
            }
            floor = 1;
        }
        boolean committed = given.kind() != Kind.WRITTEN;
        if (falls && committed) {
            if (latestCommitMillis > 0 && given.commitMillis() - latestCommitMillis >= CLOCK_SLACK_MILLIS) {
                throw startedOver(record, "its position is below an earlier one, but it was committed after them all");
            }
        } else {
            latestCommitMillis = Math.max(latestCommitMillis, given.commitMillis());
            if (committed) {
                highestMajor = major;
                highestMinor = given.minor();
            }
        }
        transaction = given.transaction();
        transactionMajor = major;
    }

    private static UserError belowLoad(SourceRecord record) {
        return new UserError(
                "The change at " + record.place() + " has a lower pos than the inserts before it. That follows an"
                        + " initial load from a trail of its own, and changes would lose to the loaded rows",
                "Send the load to a topic of its own and give it to the table as a `seed`, then rebuild the table"
                        + " with --full-refresh and --force.");
    }

    private static UserError startedOver(SourceRecord record, String sign) {
        return new UserError(
                "The database's log positions start over at " + record.place() + ": " + sign
                        + ". That follows a failover, a restore or a switch of source, and new changes would lose to"
                        + " old ones",
                "Have the producer take a new snapshot, then rebuild the table with --full-refresh and --force,"
                        + " reading a new topic or with start_from set to a time just before that snapshot.");
    }
}
