package dev.silt.ingest.format;

import dev.silt.core.change.BadRecord;
import dev.silt.core.change.ChangeSink;
import dev.silt.core.change.TableName;
import dev.silt.ingest.order.PartitionMemory;
import org.jspecify.annotations.Nullable;

/** What one message means. It is the same for every flow, each of which brings its own memory of the partition. */
@FunctionalInterface
public interface Decoded {
    /** A heartbeat, or another message that changes no row. */
    Decoded NOTICE = (sink, memory) -> {};

    /** Throws a {@link UserError}, before passing anything on, if the flow cannot go past this message. */
    void deliver(ChangeSink sink, PartitionMemory memory);

    /** A message that cannot be decoded. */
    record Rejected(@Nullable TableName table, BadRecord bad) implements Decoded {
        @Override
        public void deliver(ChangeSink sink, PartitionMemory memory) {
            if (table != null) {
                memory.enter(table, bad.record());
            }
            sink.reject(bad);
        }
    }
}
