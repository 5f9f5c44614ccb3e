package dev.silt.ingest.order;

import dev.silt.core.change.LogPosition;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.error.UserError;
import dev.silt.ingest.order.SourcePosition.Kind;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** What one flow remembers of a partition's earlier messages. It is committed with the cursor, as text. */
public final class PartitionMemory {
    private static final String VERSION = "1:";
    private static final int RADIX = Character.MAX_RADIX;
    private static final Pattern SAVED = Pattern.compile(VERSION + "[0-9a-z]{1,13}(,[0-9a-z]{1,13}){7}");

    /** Commit times are taken just before the commit is logged, so neighbours in the log can have them reversed. */
    private static final long CLOCK_SLACK_MILLIS = 1000;

    private long log;
    private long floor;
    private long transaction;
    private long transactionMajor;
    private long highestMajor;
    private long highestMinor;
    private long latestCommitMillis;
    private long deletedKey;

    public PartitionMemory(String saved) {
        if (saved.isEmpty()) {
            return;
        }
        if (!SAVED.matcher(saved).matches()) {
            throw new UserError(
                    "The table's source cursor has a form that this version of Silt does not know",
                    "Run the version that wrote the table, or rebuild it with --full-refresh.");
        }
        var values = Arrays.stream(saved.substring(VERSION.length()).split(",", -1))
                .mapToLong(digits -> Long.parseUnsignedLong(digits, RADIX))
                .iterator();
        log = values.nextLong();
        floor = values.nextLong();
        transaction = values.nextLong();
        transactionMajor = values.nextLong();
        highestMajor = values.nextLong();
        highestMinor = values.nextLong();
        latestCommitMillis = values.nextLong();
        deletedKey = values.nextLong();
    }

    public String save() {
        if (log == 0 && deletedKey == 0) {
            return "";
        }
        return LongStream.of(
                        log,
                        floor,
                        transaction,
                        transactionMajor,
                        highestMajor,
                        highestMinor,
                        latestCommitMillis,
                        deletedKey)
                .mapToObj(value -> Long.toUnsignedString(value, RADIX))
                .collect(Collectors.joining(",", VERSION, ""));
    }

    /** Throws, and remembers nothing, when the position cannot be compared with the earlier ones. */
    public LogPosition place(SourcePosition given, SourceRecord record) {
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

    public void deleted(SourceRecord record) {
        deletedKey = keyOf(record);
    }

    public void upserted(SourceRecord record) {
        if (wasJustDeleted(record)) {
            deletedKey = 0;
        }
    }

    /** Whether the partition's latest delete was of this key, with no upsert of it since. */
    public boolean wasJustDeleted(SourceRecord record) {
        return deletedKey != 0 && deletedKey == keyOf(record);
    }

    /** A transaction that overlaps the snapshot, or a restart of the connector, can carry too low an LSN. */
    private long raised(SourcePosition given) {
        boolean sameTransaction = given.transaction() != 0 && given.transaction() == transaction;
        return Math.max(given.major(), Math.max(floor, sameTransaction ? transactionMajor : 0));
    }

    private void followStream(SourcePosition given, long major, SourceRecord record) {
        boolean falls = major < highestMajor || (major == highestMajor && given.minor() < highestMinor);
        if (falls && given.kind() == Kind.COMMITTED) {
            if (latestCommitMillis > 0 && given.commitMillis() - latestCommitMillis >= CLOCK_SLACK_MILLIS) {
                throw startedOver(record, "its position is below an earlier one, but it was committed after them all");
            }
        } else {
            latestCommitMillis = Math.max(latestCommitMillis, given.commitMillis());
            if (given.kind() == Kind.COMMITTED) {
                highestMajor = major;
                highestMinor = given.minor();
            }
        }
        transaction = given.transaction();
        transactionMajor = major;
    }

    private static long keyOf(SourceRecord record) {
        byte[] key = record.key();
        return Hashes.of(key == null ? new byte[0] : key);
    }

    private static UserError startedOver(SourceRecord record, String sign) {
        return new UserError(
                "The database's log positions start over at " + record.place() + ": " + sign
                        + ". That follows a failover, a restore or a switch of source, and new changes would lose to"
                        + " old ones",
                "Have Debezium take a new snapshot, then rebuild the table with --full-refresh and --force, reading a"
                        + " new topic or with start_from set to a time just before that snapshot.");
    }
}
