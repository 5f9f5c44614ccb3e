package dev.silt.ingest.order;

import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.JsonInput;
import dev.silt.ingest.order.SourceBlock.Field;
import dev.silt.ingest.order.SourcePosition.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Each connector's position. It is as coarse as it must be to follow commit order, since the Kafka offset breaks ties
 * and a wrong position loses a change for good.
 */
public final class Positions {
    private static final long POSTGRES_LOG = 1;
    private static final long SQL_SERVER_LOG = 2;
    private static final long ORACLE_LOG = 3;
    private static final long TRAIL_LOG = 4;
    private static final Pattern MAXWELL_POSITION = Pattern.compile("(.*):(\\d{1,18})");

    /** The number of the trail file, then ten digits for the offset in it. */
    private static final Pattern TRAIL_POSITION = Pattern.compile("0*(\\d{0,18})(\\d{10})");

    private static final Pattern BINLOG_FILE = Pattern.compile("(.*)\\.(\\d{1,18})");
    private static final Pattern SQL_SERVER_LSN = Pattern.compile("(\\p{XDigit}{8}):(\\p{XDigit}{8}):(\\p{XDigit}{4})");
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

    private String binlogFile = "";
    private long binlogName;
    private long binlogNumber;

    /** Returns null for an unknown connector, and for the dummy positions that imitators of Debezium write. */
    public @Nullable SourcePosition of(SourceBlock source, boolean snapshot, String transactionId) {
        return switch (source.text(Field.CONNECTOR)) {
            case "postgresql" -> postgres(source, snapshot);
            case "mysql", "mariadb" -> binlog(source, snapshot, transactionId);
            case "sqlserver" -> sqlServer(source, snapshot);
            case "oracle" -> oracle(source, snapshot);
            default -> null;
        };
    }

    /** A flattened row may not name its connector, and a Postgres {@code lsn} alone does not follow commit order. */
    public @Nullable SourcePosition ofFlattened(SourceBlock source, boolean snapshot, String transactionId) {
        String connector = source.text(Field.CONNECTOR);
        boolean sequenced = !source.text(Field.SEQUENCE).isEmpty();
        if (!connector.isEmpty()) {
            return connector.equals("postgresql") && !sequenced ? null : of(source, snapshot, transactionId);
        }
        if (sequenced) {
            return postgres(source, snapshot);
        }
        return source.text(Field.FILE).isEmpty()
                ? sqlServer(source, snapshot)
                : binlog(source, snapshot, transactionId);
    }

    /** Of {@code file:offset}. A transaction's number starts over with the server, which then begins a new file. */
    public @Nullable SourcePosition ofMaxwell(String position, String xid, long commitMillis) {
        if (position.isEmpty()) {
            return null;
        }
        Matcher parts = MAXWELL_POSITION.matcher(position);
        if (!parts.matches() || !followBinlog(parts.group(1))) {
            throw malformed("position", position);
        }
        long transaction = xid.isEmpty() ? 0 : Hashes.of(binlogNumber, Hashes.of(xid));
        long offset = Long.parseLong(parts.group(2));
        return new SourcePosition(
                Connector.MAXWELL, Kind.COMMITTED, binlogName, binlogNumber, offset, 0, transaction, commitMillis);
    }

    /** A trail holds whole transactions in commit order. Rows that are loaded past it have no positive position. */
    public static @Nullable SourcePosition ofTrail(String pos, boolean insert, long commitMillis) {
        if (pos.startsWith("-") || pos.chars().allMatch(digit -> digit == '0')) {
            return null;
        }
        Matcher parts = TRAIL_POSITION.matcher(pos.length() > JsonInput.MAX_NUMBER_LENGTH ? "" : "0000000000" + pos);
        if (!parts.matches()) {
            throw malformed("pos", pos);
        }
        long file = Long.parseLong("0" + parts.group(1));
        long offset = Long.parseLong(parts.group(2));
        return new SourcePosition(
                Connector.GOLDENGATE,
                insert ? Kind.COMMITTED : Kind.REVISED,
                TRAIL_LOG,
                file,
                offset,
                0,
                0,
                commitMillis);
    }

    static BadMessage malformed(String field, String text) {
        return new BadMessage(field, "holds \"" + BadMessage.excerpt(text) + "\", which is not a log position");
    }

    /** A change's own LSN is where it was written; the LSN of the commit before it is what follows commit order. */
    private static @Nullable SourcePosition postgres(SourceBlock source, boolean snapshot) {
        PostgresSequence.Lsns sequence = PostgresSequence.of(source);
        long lsn = source.number(Field.LSN);
        long written = lsn > 0 ? lsn : sequence.change();
        boolean followsCommit = sequence.previousCommit() >= 0;
        long major = followsCommit ? sequence.previousCommit() : written;
        if (major <= 0 && written <= 0) {
            return null;
        }
        Kind kind;
        if (snapshot) {
            kind = followsCommit || lsn <= 0 ? Kind.SNAPSHOT : Kind.SNAPSHOT_START;
        } else {
            kind = followsCommit ? Kind.COMMITTED : Kind.WRITTEN;
        }
        long id = source.number(Field.TXID);
        long transaction = snapshot || id < 0 ? 0 : Hashes.of(id, source.commitMillis());
        return new SourcePosition(
                Connector.POSTGRES,
                kind,
                POSTGRES_LOG,
                major,
                0,
                Math.max(0, written),
                transaction,
                source.commitMillis());
    }

    private @Nullable SourcePosition binlog(SourceBlock source, boolean snapshot, String transactionId) {
        String file = source.text(Field.FILE);
        long offset = source.number(Field.POS);
        if (file.isEmpty() || offset <= 0) {
            return null;
        }
        if (!followBinlog(file)) {
            throw source.malformed(Field.FILE);
        }
        String gtid = source.text(Field.GTID);
        String id = gtid.isEmpty() ? transactionId : gtid;
        long transaction = snapshot || id.isEmpty() ? 0 : Hashes.of(id);
        long row = Math.max(0, source.number(Field.ROW));
        return new SourcePosition(
                Connector.BINLOG,
                kind(snapshot),
                binlogName,
                binlogNumber,
                offset,
                row,
                transaction,
                source.commitMillis());
    }

    /** Returns false for a name that is no binlog's. */
    private boolean followBinlog(String file) {
        if (file.isEmpty() || !file.equals(binlogFile)) {
            Matcher parts = BINLOG_FILE.matcher(file);
            if (!parts.matches()) {
                return false;
            }
            binlogFile = file;
            binlogName = Hashes.of(parts.group(1));
            binlogNumber = Long.parseLong(parts.group(2));
        }
        return true;
    }

    /** SQL Server reports no truncates, so it needs no fine position. */
    private static @Nullable SourcePosition sqlServer(SourceBlock source, boolean snapshot) {
        String lsn = source.text(Field.COMMIT_LSN);
        if (lsn.isEmpty() || lsn.equals("NULL")) {
            return null;
        }
        Matcher parts = SQL_SERVER_LSN.matcher(lsn);
        if (!parts.matches()) {
            throw source.malformed(Field.COMMIT_LSN);
        }
        long major = Long.parseLong(parts.group(1), 16);
        long minor = Long.parseLong(parts.group(2) + parts.group(3), 16);
        if (major == 0 && minor == 0) {
            return null;
        }
        long transaction = snapshot ? 0 : Hashes.of(major, minor);
        return new SourcePosition(
                Connector.SQL_SERVER,
                kind(snapshot),
                SQL_SERVER_LOG,
                major,
                minor,
                0,
                transaction,
                source.commitMillis());
    }

    private static @Nullable SourcePosition oracle(SourceBlock source, boolean snapshot) {
        if (!hasOwnCommitScn(source.text(Field.VERSION))) {
            return null;
        }
        long scn = Math.max(0, source.number(Field.SCN));
        long commitScn = source.number(Field.COMMIT_SCN);
        long major = commitScn <= 0 && snapshot ? scn : commitScn;
        if (major <= 0) {
            return null;
        }
        long transaction = snapshot ? 0 : Hashes.of(Hashes.of(source.text(Field.TXID)), commitScn);
        return new SourcePosition(
                Connector.ORACLE, kind(snapshot), ORACLE_LOG, major, 0, scn, transaction, source.commitMillis());
    }

    /** Before Debezium 3.2, {@code commit_scn} is that of some earlier transaction. */
    private static boolean hasOwnCommitScn(String version) {
        Matcher parts = VERSION.matcher(version);
        if (!parts.lookingAt()) {
            return false;
        }
        int major = Integer.parseInt(parts.group(1));
        return major > 3 || (major == 3 && Integer.parseInt(parts.group(2)) >= 2);
    }

    private static Kind kind(boolean snapshot) {
        return snapshot ? Kind.SNAPSHOT : Kind.COMMITTED;
    }
}
