package dev.silt.capture.binlog.stream;

import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import dev.silt.capture.binlog.server.Offsets;
import dev.silt.capture.binlog.server.Position;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the stream stands. Every record of a transaction has the offset before that transaction, so the offset both
 * names it and resumes it whole. Debezium's own offsets are within transactions, and have DDL half done.
 */
final class Place {
    private static final long FOUR_GIGABYTES = 1L << 32;

    private final String server;
    private volatile Map<String, Object> offset;
    private String file;
    private long end;
    private @Nullable String gtids;
    private boolean inTransaction;

    Place(String server, Map<String, Object> start) {
        this.server = server;
        Position position = Position.of(start);
        offset = start;
        file = position.file();
        end = position.offset();
        gtids = Offsets.gtidsOf(start);
    }

    Map<String, Object> offset() {
        return offset;
    }

    /** Just past the last event. */
    Position end() {
        return new Position(file, end);
    }

    boolean hasGtids() {
        return gtids != null;
    }

    boolean isInTransaction() {
        return inTransaction;
    }

    void rotate(String nextFile, long position) {
        file = nextFile;
        end = position;
        inTransaction = false;
        publish();
    }

    /** Events that the server makes up have no position, and that of the others wraps in a very long file. */
    void pass(EventHeaderV4 event) {
        long next = event.getNextPosition();
        if (next > 0) {
            end = inTransaction ? end + Math.floorMod(next - end, FOUR_GIGABYTES) : Math.max(end, next);
        }
        if (!inTransaction) {
            publish();
        }
    }

    /** A set of GTIDs no longer tells a place once there is a transaction without one. */
    void begin(EventHeaderV4 first, boolean hasGtid) {
        end = Math.max(end, first.getPosition());
        gtids = hasGtid ? gtids : null;
        publish();
        inTransaction = true;
    }

    /** The offset that follows the transaction, which is not yet that of records. */
    Map<String, Object> after(@Nullable String gtidsSoFar) {
        return Offsets.of(server, end(), gtids == null || gtidsSoFar == null ? gtids : gtidsSoFar);
    }

    void finish(Map<String, Object> after) {
        inTransaction = false;
        gtids = Offsets.gtidsOf(after);
        offset = after;
    }

    private void publish() {
        offset = Offsets.of(server, end(), gtids);
    }
}
