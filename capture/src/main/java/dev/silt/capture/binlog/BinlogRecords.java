package dev.silt.capture.binlog;

import dev.silt.capture.binlog.server.Position;
import dev.silt.capture.binlog.stream.Rewrites;
import dev.silt.capture.database.LogPoint;
import dev.silt.capture.database.LogRecords;
import dev.silt.core.change.TableName;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.kafka.connect.source.SourceRecord;

/** Reads the records of Silt's binlog connectors, whose offsets are all at the start of a transaction. */
final class BinlogRecords implements LogRecords {
    /** Of every source in the process, since one instance takes snapshots and another reads records. */
    private static final Map<String, Deque<Position>> SNAPSHOTS = new ConcurrentHashMap<>();

    private static final int REMEMBERED_SNAPSHOTS = 1000;

    private final Deque<Position> snapshots;

    BinlogRecords(String topicPrefix) {
        snapshots = SNAPSHOTS.computeIfAbsent(topicPrefix, absent -> new ConcurrentLinkedDeque<>());
    }

    /** A snapshot covers the rows of a prepared XA transaction, but does not hold them. */
    void noteSnapshot(Position mark) {
        snapshots.add(mark);
        if (snapshots.size() > REMEMBERED_SNAPSHOTS) {
            snapshots.poll();
        }
    }

    @Override
    public LogPoint pointOf(SourceRecord record) {
        return Position.of(record.sourceOffset()).point();
    }

    @Override
    public Map<String, Object> resumeOffset(SourceRecord record) {
        return Map.copyOf(record.sourceOffset());
    }

    @Override
    public Set<TableName> rewrittenBy(SourceRecord record) {
        return Rewrites.in(record)
                .filter(rewrites ->
                        rewrites.prepared() == null || hasSnapshotBetween(rewrites.prepared(), pointOf(record)))
                .map(Rewrites::tables)
                .orElse(Set.of());
    }

    @Override
    public boolean isUnsent(Object value) {
        return false;
    }

    private boolean hasSnapshotBetween(Position prepared, LogPoint committed) {
        return snapshots.stream().anyMatch(mark -> prepared.isBefore(mark) && !mark.covers(committed));
    }
}
