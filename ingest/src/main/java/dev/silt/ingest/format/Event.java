package dev.silt.ingest.format;

import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Change;
import dev.silt.core.change.ChangeSink;
import dev.silt.core.change.LogPosition;
import dev.silt.core.change.Operation;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.ingest.dialect.Action;
import dev.silt.ingest.order.PartitionMemory;
import dev.silt.ingest.order.SourcePosition;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A change to a row, or to all of them.
 *
 * @param table null when the message names none
 * @param next the change that follows in a message of several rows
 */
record Event(
        @Nullable TableName table,
        RowShape shape,
        Content content,
        @Nullable Supplier<Change> oldRow,
        boolean movesKey,
        SourceRecord record,
        @Nullable Event next)
        implements Decoded {

    /** The rows of a message share their table, position and time, so what is true of the first is true of all. */
    @Override
    public void deliver(ChangeSink sink, PartitionMemory memory) {
        if (table != null) {
            memory.enter(table, record);
        }
        SourcePosition given = content.position();
        LogPosition position = given == null ? null : memory.place(given, record);
        long commitMicros = content.commitMicros() > 0
                ? content.commitMicros()
                : TimeUnit.MILLISECONDS.toMicros(Math.max(0, record.timestampMillis()));
        String doubt = memory.admit(content.action().operation(), position != null, commitMicros, record);
        if (doubt != null) {
            sink.reject(new BadRecord(record, doubt));
            return;
        }
        for (Event event = this; event != null; event = event.next) {
            sink.accept(event.change(position, commitMicros));
        }
    }

    private Change change(@Nullable LogPosition position, long commitMicros) {
        Action action = content.action();
        return new Change(
                shape,
                content.values().row(),
                action.operation(),
                action == Action.SNAPSHOT,
                position,
                commitMicros,
                action.operation() == Operation.UPSERT ? content.values().unchanged() : null,
                oldRow,
                movesKey,
                action == Action.INSERT,
                record);
    }
}
