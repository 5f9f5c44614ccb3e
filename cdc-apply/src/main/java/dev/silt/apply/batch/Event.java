package dev.silt.apply.batch;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.codec.KeyCodec;
import dev.silt.apply.layout.Image;
import dev.silt.apply.layout.Layout;
import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Operation;
import dev.silt.core.change.SourceRecord;
import dev.silt.scd.Entry;
import dev.silt.scd.Sequence;
import dev.silt.spec.model.ApplyChanges;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A change on its way to the table. */
public final class Event {
    private static final byte[] EVERY_KEY = {KeyCodec.TRUNCATE};
    private static final int OVERHEAD_BYTES = 360;

    private final byte[] key;
    /** The first bytes of the key, which settle most comparisons without a visit to the array. */
    private final long keyStart;

    private final Entry<Image> entry;
    private final Operation operation;
    private final @Nullable Layout layout;
    private final ApplyChanges flow;
    private final SourceRecord record;
    private int arrival;
    private boolean needsRow;

    /** @param operation as the source meant it: an upsert that the row filter refuses has a delete for its entry */
    public Event(
            byte[] key,
            Entry<Image> entry,
            Operation operation,
            @Nullable Layout layout,
            ApplyChanges flow,
            SourceRecord record) {
        this.key = key;
        this.entry = entry;
        this.operation = operation;
        this.layout = layout;
        this.flow = flow;
        this.record = record;
        long start = 0;
        for (int i = 1; i <= Long.BYTES; i++) {
            start = start << 8 | (i < key.length ? key[i] & 0xFF : 0);
        }
        keyStart = start;
    }

    public static Event truncate(Sequence sequence, ApplyChanges flow, SourceRecord record) {
        return new Event(EVERY_KEY, Entry.delete(sequence), Operation.TRUNCATE, null, flow, record);
    }

    public byte[] key() {
        return key;
    }

    public Entry<Image> entry() {
        return entry;
    }

    public Operation operation() {
        return operation;
    }

    /** The layout of its key and values; a truncate has neither. */
    public Layout layout() {
        return requireNonNull(layout);
    }

    public int arrival() {
        return arrival;
    }

    /** Whether it lacks values that the source still has, so that a row which the filter removed cannot come back whole. */
    public boolean needsRow() {
        return needsRow;
    }

    public Event needingRow() {
        needsRow = true;
        return this;
    }

    public int compareKeys(Event other) {
        return keyStart != other.keyStart
                ? Long.compareUnsigned(keyStart, other.keyStart)
                : Arrays.compareUnsigned(key, other.key);
    }

    public Event in(Layout newLayout, byte[] newKey, Entry<Image> newEntry) {
        Event moved = new Event(newKey, newEntry, operation, newLayout, flow, record);
        moved.arrival = arrival;
        moved.needsRow = needsRow;
        return moved;
    }

    public Rejection reject(String reason) {
        return Rejection.of(flow, new BadRecord(record, reason));
    }

    public SourceRecord record() {
        return record;
    }

    void arriveAs(int number) {
        arrival = number;
    }

    long bytes() {
        Image values = entry.values();
        return OVERHEAD_BYTES
                + key.length
                + (values == null ? 0 : values.row().getSizeInBytes())
                + Batch.contentBytes(record);
    }
}
