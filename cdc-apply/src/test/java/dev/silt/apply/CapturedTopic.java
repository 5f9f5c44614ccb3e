package dev.silt.apply;

import dev.silt.core.change.Change;
import dev.silt.core.change.LogPosition;
import dev.silt.core.change.Operation;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.Sweep;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Format;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.spark.sql.catalyst.InternalRow;

/** Writes to a rig's topic what capture would: transactions of changes in exact order, snapshots and sweeps. */
final class CapturedTopic {
    private final Rig rig;
    private long transaction;
    private long index;

    CapturedTopic(Rig rig) {
        this.rig = rig;
    }

    /** A rig whose one flow reads a captured topic with the message key {@code id}. */
    static Rig rig(Path folder, String columns, ApplyChanges.Mode mode, String settings) {
        Rig rig = Rig.keepingFiles(folder, columns, "from: log, " + settings);
        rig.messageKey("id");
        return rig.readAs(Format.CAPTURED, mode);
    }

    /** Starts a transaction, and returns its number, which is also its time. */
    int begin() {
        index = 0;
        return (int) ++transaction;
    }

    LogPosition beginSnapshot() {
        RowShape shape = rig.shape();
        rig.publish("t", record -> sink -> sink.declare(shape));
        return position(begin(), 0);
    }

    void read(Object... row) {
        send(Operation.UPSERT, true, false, null, null, row);
    }

    void sweep(LogPosition snapshot, LogPosition firstAttempt) {
        rig.publish("t", record -> sink -> sink.sweep(new Sweep(snapshot, firstAttempt, snapshot.major(), record)));
    }

    void insert(Object... row) {
        send(Operation.UPSERT, false, true, null, null, row);
    }

    /** @param unsent the ordinal of a column that is not sent again, or -1 */
    void update(Object oldKey, int unsent, Object... row) {
        BitSet unchanged = new BitSet();
        Object[] sent = row.clone();
        if (unsent >= 0) {
            unchanged.set(unsent);
            sent[unsent] = null;
        }
        send(Operation.UPSERT, false, false, unchanged, oldKey.equals(row[0]) ? null : oldKey, sent);
    }

    void delete(Object... row) {
        send(Operation.DELETE, false, false, null, null, row);
    }

    void truncate() {
        send(Operation.TRUNCATE, false, false, null, null);
    }

    private void send(
            Operation operation,
            boolean snapshot,
            boolean inserted,
            BitSet unchanged,
            Object oldKey,
            Object... values) {
        RowShape shape = rig.shape();
        int width = shape.schema().length();
        LogPosition position = position(transaction, ++index);
        InternalRow row = Rig.struct(Arrays.copyOf(values, width));
        InternalRow old = Rig.struct(Arrays.copyOf(new Object[] {oldKey}, width));
        rig.publish(
                "t",
                record -> sink -> sink.accept(new Change(
                        shape,
                        row,
                        operation,
                        snapshot,
                        position,
                        position.major(),
                        unchanged,
                        oldKey == null
                                ? null
                                : () -> new Change(shape, old, Operation.DELETE, false, null, 0, null, null, record),
                        oldKey != null,
                        inserted,
                        record)));
    }

    private static LogPosition position(long transaction, long index) {
        return new LogPosition(1_700_000_000_000L, transaction, index, 0, transaction);
    }
}
