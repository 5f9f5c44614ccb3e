package dev.silt.core.change;

import java.util.BitSet;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * One decoded message. The source may reuse {@code row} once the sink has returned.
 *
 * @param row the new values; for a delete the old ones, as far as they are known; all null for a truncate
 * @param operation always an upsert in a format of plain rows
 * @param snapshot whether the row was read from the source table, and not from its log
 * @param position null when the message has none, so that arrival order decides
 * @param commitMicros when the source committed the change, or else the message's own time
 * @param unchanged the columns whose values the source did not send again; they are null in {@code row}
 * @param oldRow decodes the row as it was before an update, where the message has it; it may throw {@link UndecodableRow}
 * @param movesKey whether {@code oldRow} may have another message key, as when a change of key is sent as one update
 * @param inserted whether the message says that its upsert is an insert, and not an update
 */
public record Change(
        RowShape shape,
        InternalRow row,
        Operation operation,
        boolean snapshot,
        @Nullable LogPosition position,
        long commitMicros,
        @Nullable BitSet unchanged,
        @Nullable Supplier<Change> oldRow,
        boolean movesKey,
        boolean inserted,
        SourceRecord record) {

    /** A change that keeps its message key, and is not known to be an insert. */
    public Change(
            RowShape shape,
            InternalRow row,
            Operation operation,
            boolean snapshot,
            @Nullable LogPosition position,
            long commitMicros,
            @Nullable BitSet unchanged,
            @Nullable Supplier<Change> oldRow,
            SourceRecord record) {
        this(shape, row, operation, snapshot, position, commitMicros, unchanged, oldRow, false, false, record);
    }
}
