package dev.silt.ingest.format;

import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Change;
import dev.silt.core.change.ChangeSink;
import dev.silt.core.change.LogPosition;
import dev.silt.core.change.Operation;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.order.PartitionMemory;
import dev.silt.ingest.order.SourcePosition;
import dev.silt.ingest.value.RowValues;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one message means. It is the same for every flow, each of which brings its own memory of the partition. */
public interface Decoded {

    /** Throws a {@link UserError}, before passing anything on, if the flow cannot go past this message. */
    void deliver(ChangeSink sink, PartitionMemory memory);

    /** A change to a row, or to all of them. */
    record Event(RowShape shape, Content content, @Nullable Supplier<Change> oldRow, SourceRecord record)
            implements Decoded {
        @Override
        public void deliver(ChangeSink sink, PartitionMemory memory) {
            SourcePosition given = content.position();
            LogPosition position = given == null ? null : memory.place(given, record);
            if (content.operation() == Operation.DELETE) {
                memory.deleted(record);
            } else if (content.operation() == Operation.UPSERT) {
                memory.upserted(record);
            }
            RowValues values = content.values();
            BitSet unchanged = content.operation() == Operation.UPSERT ? values.unchanged() : null;
            long commitMicros = content.commitMicros() > 0
                    ? content.commitMicros()
                    : TimeUnit.MILLISECONDS.toMicros(Math.max(0, record.timestampMillis()));
            sink.accept(new Change(
                    shape,
                    values.row(),
                    content.operation(),
                    false,
                    position,
                    commitMicros,
                    unchanged,
                    oldRow,
                    record));
        }
    }

    /** A null value. After its key's delete it adds nothing, even if that delete was stale. */
    record Tombstone(SourceRecord record, Decoded alone) implements Decoded {
        @Override
        public void deliver(ChangeSink sink, PartitionMemory memory) {
            if (!memory.wasJustDeleted(record)) {
                alone.deliver(sink, memory);
            }
        }
    }

    /** A message that cannot be decoded. */
    record Rejected(BadRecord bad) implements Decoded {
        @Override
        public void deliver(ChangeSink sink, PartitionMemory memory) {
            sink.reject(bad);
        }
    }

    /** A heartbeat, or another message that changes no row. */
    record Notice() implements Decoded {
        @Override
        public void deliver(ChangeSink sink, PartitionMemory memory) {}
    }
}
