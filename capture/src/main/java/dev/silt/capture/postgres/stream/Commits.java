package dev.silt.capture.postgres.stream;

import static java.util.Objects.requireNonNull;

import dev.silt.capture.database.LogMark;
import dev.silt.capture.database.LogPoint;
import dev.silt.capture.database.LogRecords;
import dev.silt.core.change.TableName;
import io.debezium.connector.postgresql.PostgresOffsetContext;
import io.debezium.connector.postgresql.SourceInfo;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import org.apache.kafka.connect.source.SourceRecord;

/** Places records by the end of the last commit before them, since a change's own LSN is not in commit order. */
public final class Commits implements LogRecords {

    /** It names no processed change, so Debezium searches for none, and Postgres starts with the next transaction. */
    public static Map<String, Object> offsetAfter(long commit) {
        return Map.of(SourceInfo.LSN_KEY, commit, PostgresOffsetContext.LAST_COMMIT_LSN_KEY, commit);
    }

    public static long lastIn(Map<String, ?> offset) {
        return number(offset, PostgresOffsetContext.LAST_COMMIT_LSN_KEY);
    }

    /** A cut at the first commit from that position on, or before it where {@code visible} refuses a transaction's id. */
    public static LogMark mark(long position, LongPredicate visible) {
        return new LogMark() {
            @Override
            public boolean covers(LogPoint transaction) {
                return transaction.major() < position && visible.test(transaction.minor());
            }

            @Override
            public boolean isPassedBy(SourceRecord record) {
                return lastIn(record.sourceOffset()) >= position;
            }
        };
    }

    @Override
    public LogPoint pointOf(SourceRecord record) {
        return new LogPoint(lastIn(record.sourceOffset()), number(record.sourceOffset(), SourceInfo.TXID_KEY));
    }

    @Override
    public Map<String, Object> resumeOffset(SourceRecord record) {
        return offsetAfter(lastIn(record.sourceOffset()));
    }

    /** Postgres logs no DDL. */
    @Override
    public Set<TableName> rewrittenBy(SourceRecord record) {
        return Set.of();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean isUnsent(Object value) {
        return value == LoggedTable.UNSENT;
    }

    private static long number(Map<String, ?> offset, String key) {
        return ((Number) requireNonNull(offset.get(key), key)).longValue();
    }
}
