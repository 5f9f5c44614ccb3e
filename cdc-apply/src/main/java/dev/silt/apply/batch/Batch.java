package dev.silt.apply.batch;

import dev.silt.core.change.Cursor;
import dev.silt.core.change.Operation;
import dev.silt.core.change.SourceRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Events in the order of their arrival, with the cursors that they lead to. */
public final class Batch {
    private final List<Event> events = new ArrayList<>();
    private final List<Event> truncates = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();
    private final Map<String, Map<String, Cursor>> cursors = new HashMap<>();
    private long bytes;
    private long oldestMessageMillis = Long.MAX_VALUE;
    private long newestCommitMicros;

    public void add(Event event, long commitMicros) {
        event.arriveAs(size());
        (event.operation() == Operation.TRUNCATE ? truncates : events).add(event);
        bytes += event.bytes();
        oldestMessageMillis = Math.min(oldestMessageMillis, event.record().timestampMillis());
        newestCommitMicros = Math.max(newestCommitMicros, commitMicros);
    }

    public void add(Rejection rejection) {
        rejections.add(rejection);
        bytes += 256 + contentBytes(rejection.bad().record());
    }

    void append(Batch run, String flow, Cursor cursor) {
        int before = size();
        run.events.forEach(event -> event.arriveAs(before + event.arrival()));
        run.truncates.forEach(event -> event.arriveAs(before + event.arrival()));
        events.addAll(run.events);
        truncates.addAll(run.truncates);
        rejections.addAll(run.rejections);
        bytes += run.bytes;
        oldestMessageMillis = Math.min(oldestMessageMillis, run.oldestMessageMillis);
        newestCommitMicros = Math.max(newestCommitMicros, run.newestCommitMicros);
        cursors.computeIfAbsent(flow, name -> new HashMap<>()).put(cursor.partitionName(), cursor);
    }

    static long contentBytes(SourceRecord record) {
        return (record.key() == null ? 0L : record.key().length) + (record.value() == null ? 0 : record.value().length);
    }

    public List<Event> events() {
        return events;
    }

    public List<Event> truncates() {
        return truncates;
    }

    public List<Rejection> rejections() {
        return rejections;
    }

    /** By flow and partition. */
    public Map<String, Map<String, Cursor>> cursors() {
        return cursors;
    }

    public int size() {
        return events.size() + truncates.size() + rejections.size();
    }

    public long bytes() {
        return bytes;
    }

    /** Zero without events. */
    public long oldestMessageMillis() {
        return oldestMessageMillis == Long.MAX_VALUE ? 0 : oldestMessageMillis;
    }

    public long newestCommitMillis() {
        return newestCommitMicros / 1000;
    }
}
