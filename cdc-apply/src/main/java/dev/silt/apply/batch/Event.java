package dev.silt.apply.batch;

import dev.silt.apply.codec.KeyCodec;
import dev.silt.apply.layout.Image;
import dev.silt.apply.layout.Layout;
import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Operation;
import dev.silt.core.change.SourceRecord;
import dev.silt.scd.Entry;
import dev.silt.scd.Sequence;
import dev.silt.spec.model.ApplyChanges;

/**
 * A change on its way to the table.
 *
 * @param operation as the source meant it: an upsert that the row filter refuses has a delete for its entry
 * @param layout of its key and values
 */
@SuppressWarnings("ArrayRecordComponent") // Events are never compared.
public record Event(
        byte[] key,
        Entry<Image> entry,
        Operation operation,
        Role role,
        Layout layout,
        ApplyChanges flow,
        SourceRecord record) {
    private static final byte[] EVERY_KEY = {KeyCodec.TRUNCATE};

    public static Event ofEveryKey(
            Role role, Sequence sequence, Layout layout, ApplyChanges flow, SourceRecord record) {
        return new Event(EVERY_KEY, Entry.delete(sequence), Operation.TRUNCATE, role, layout, flow, record);
    }

    public Rejection reject(String reason) {
        return Rejection.of(flow, new BadRecord(record, reason));
    }
}
