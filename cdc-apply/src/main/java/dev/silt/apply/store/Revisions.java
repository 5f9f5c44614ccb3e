package dev.silt.apply.store;

import dev.silt.apply.layout.Image;
import dev.silt.scd.Entry;
import dev.silt.scd.Revision;
import dev.silt.scd.Sequence;
import dev.silt.table.keyed.ChangeType;
import dev.silt.table.keyed.Edit;
import java.util.Arrays;
import java.util.List;

/** Turns what the rules decide about keys into an edit of the table, its ledger and its change feed. */
public final class Revisions {
    private final EntryCodec codec;
    private final Edit edit;
    private final boolean publishes;
    private final long nowMillis;

    public Revisions(EntryCodec codec, Edit edit, boolean publishes, long nowMillis) {
        this.codec = codec;
        this.edit = edit;
        this.publishes = publishes;
        this.nowMillis = nowMillis;
    }

    public void write(byte[] key, Revision<Image> revision) {
        if (revision.isEmpty()) {
            return;
        }
        for (Entry<Image> entry : revision.removed()) {
            edit.remove(entry.row(), codec.indexKey(key, entry));
        }
        for (Entry<Image> entry : revision.added()) {
            byte[] bookkeeping = codec.bookkeeping(entry, false, nowMillis);
            edit.add(
                    codec.toRow(key, entry, bookkeeping),
                    entry.isShown(),
                    codec.indexed(codec.indexKey(key, entry), bookkeeping, entry.values()));
        }
        if (publishes) {
            publish(key, revision);
        }
        edit.endKey();
    }

    public void writeTruncate(Sequence sequence) {
        Entry<Image> entry = Entry.delete(sequence);
        byte[] bookkeeping = codec.bookkeeping(entry, true, nowMillis);
        edit.add(
                codec.toRow(null, entry, bookkeeping),
                false,
                codec.indexed(codec.keys().truncate(sequence), bookkeeping, null));
        edit.endKey();
    }

    /** A row that goes and one that comes are an update if their versions start together, as all do in SCD 1. */
    private void publish(byte[] key, Revision<Image> revision) {
        List<Entry<Image>> gone =
                revision.removed().stream().filter(Entry::isShown).toList();
        int next = 0;
        for (Entry<Image> entry : revision.added()) {
            if (!entry.isShown()) {
                continue;
            }
            while (next < gone.size() && compareStarts(gone.get(next), entry) < 0) {
                publish(key, gone.get(next++), ChangeType.DELETE);
            }
            boolean update = next < gone.size() && compareStarts(gone.get(next), entry) == 0;
            if (update) {
                publish(key, gone.get(next++), ChangeType.UPDATE_PREIMAGE);
            }
            publish(key, entry, update ? ChangeType.UPDATE_POSTIMAGE : ChangeType.INSERT);
        }
        gone.subList(next, gone.size()).forEach(entry -> publish(key, entry, ChangeType.DELETE));
    }

    private void publish(byte[] key, Entry<Image> entry, ChangeType type) {
        edit.publish(codec.toRow(key, entry, codec.bookkeeping(entry, false, 0)), type);
    }

    private static int compareStarts(Entry<?> left, Entry<?> right) {
        return Arrays.compareUnsigned(
                left.placement().start(), right.placement().start());
    }
}
