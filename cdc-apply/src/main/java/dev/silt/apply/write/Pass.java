package dev.silt.apply.write;

import dev.silt.apply.layout.Layout;
import dev.silt.apply.layout.RowValues;
import dev.silt.apply.store.EntryCodec;
import dev.silt.apply.store.Revisions;
import dev.silt.apply.store.Timelines;
import dev.silt.scd.Rules;
import dev.silt.scd.Sequence;
import dev.silt.scd.Truncates;
import dev.silt.table.keyed.Edit;
import dev.silt.table.keyed.KeyedTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One walk over some of a table's keys, whose revisions make one edit. */
final class Pass implements AutoCloseable {
    private final Edit edit;
    private final Truncates truncates;
    private final Timelines timelines;
    private final Revisions revisions;

    Pass(KeyedTable table, EntryCodec codec, @Nullable Sequence forgottenDeletes, boolean publishes, long nowMillis) {
        Layout layout = codec.layout();
        truncates = Timelines.readTruncates(table.index(), codec);
        edit = table.edit(layout.schema(), layout.partitionColumns());
        timelines =
                new Timelines(table.index(), codec, new Rules<>(new RowValues(layout), truncates, forgottenDeletes));
        revisions = new Revisions(codec, edit, publishes, nowMillis);
    }

    Edit edit() {
        return edit;
    }

    boolean knowsTruncate(Sequence sequence) {
        return truncates.contains(sequence);
    }

    void addTruncate(Sequence sequence) {
        if (truncates.add(sequence)) {
            revisions.writeTruncate(sequence);
        }
    }

    /** The keys are sorted and distinct. */
    void revise(List<byte[]> keys, Timelines.Visitor visitor) {
        timelines.visit(keys, writing(visitor));
    }

    /** Also visits every key that the table has. */
    void reviseAll(List<byte[]> keys, Timelines.Visitor visitor) {
        timelines.visitAll(keys, writing(visitor));
    }

    private Timelines.Visitor writing(Timelines.Visitor visitor) {
        return (key, position, timeline) -> {
            visitor.visit(key, position, timeline);
            revisions.write(key, timeline.revision());
        };
    }

    @Override
    public void close() {
        timelines.close();
        edit.close();
    }
}
