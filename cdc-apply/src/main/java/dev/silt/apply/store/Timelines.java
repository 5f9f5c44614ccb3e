package dev.silt.apply.store;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.codec.KeyCodec;
import dev.silt.apply.layout.Image;
import dev.silt.scd.Entry;
import dev.silt.scd.Rules;
import dev.silt.scd.Timeline;
import dev.silt.scd.Truncates;
import dev.silt.table.index.IndexCursor;
import dev.silt.table.keyed.RowIndex;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Loads the timelines of keys from the index, as it stands before an edit. */
public final class Timelines implements AutoCloseable {
    private static final int LOOKUP_KEYS = 128;
    private static final byte[] LAST_ENTRIES = {KeyCodec.LAST};

    private final RowIndex index;
    private final EntryCodec codec;
    private final Rules<Image> rules;
    private final IndexCursor past;
    /** Whose entries the shared cursor stands on. */
    private @Nullable PastEntries reading;

    /** Gets one key's timeline, and the key's position in the list that was asked for, or -1. */
    public interface Visitor {
        void visit(byte[] key, int position, Timeline<Image> timeline);

        /** Hears that the keys at these positions are about to be read. */
        default void approach(int from, int to) {}
    }

    public Timelines(RowIndex index, EntryCodec codec, Rules<Image> rules) {
        this.index = index;
        this.codec = codec;
        this.rules = rules;
        this.past = index.cursor();
    }

    public static Truncates readTruncates(RowIndex index, EntryCodec codec) {
        Truncates truncates = new Truncates();
        try (IndexCursor cursor = index.cursor()) {
            for (byte[] key = cursor.first(new byte[] {KeyCodec.TRUNCATE}); key != null; key = cursor.next()) {
                truncates.add(codec.fromIndex(cursor.value()).sequence());
            }
        }
        return truncates;
    }

    /** Visits the keys, which are sorted and distinct. */
    public void visit(List<byte[]> keys, Visitor visitor) {
        // Keys beyond the highest, as in a first load or with rising ids, need no lookup.
        reading = null;
        byte[] highest = past.last(LAST_ENTRIES);
        int found = highest == null ? -1 : Collections.binarySearch(keys, highest, Arrays::compareUnsigned);
        int known = found >= 0 ? found + 1 : -found - 1;
        for (int from = 0; from < keys.size(); from += LOOKUP_KEYS) {
            int to = Math.min(keys.size(), from + LOOKUP_KEYS);
            visitor.approach(from, to);
            List<byte[]> slice = List.copyOf(keys.subList(from, to));
            List<byte @Nullable []> values = from < known ? index.getAll(slice) : List.of();
            for (int i = 0; i < slice.size(); i++) {
                visitor.visit(slice.get(i), from + i, load(slice.get(i), from < known ? values.get(i) : null));
            }
        }
    }

    /** Visits the keys, which are sorted and distinct, along with every key of the table. */
    public void visitAll(List<byte[]> keys, Visitor visitor) {
        try (IndexCursor cursor = index.cursor()) {
            byte[] stored = cursor.first(LAST_ENTRIES);
            int next = 0;
            while (stored != null || next < keys.size()) {
                int order =
                        stored == null ? 1 : next == keys.size() ? -1 : Arrays.compareUnsigned(stored, keys.get(next));
                byte[] key = order <= 0 ? requireNonNull(stored) : keys.get(next);
                visitor.visit(key, order >= 0 ? next++ : -1, load(key, order <= 0 ? cursor.value() : null));
                stored = order <= 0 ? cursor.next() : stored;
            }
        }
    }

    public Timeline<Image> load(byte[] key) {
        return load(key, index.getAll(List.of(key)).get(0));
    }

    private Timeline<Image> load(byte[] key, byte @Nullable [] value) {
        Entry<Image> last = value == null ? null : codec.fromIndex(value);
        return codec.layout().keepsHistory() ? rules.history(last, new PastEntries(key)) : rules.latest(last);
    }

    /** Newest first. It finds its place again if another has moved the shared cursor. */
    private final class PastEntries implements Iterator<Entry<Image>> {
        private final byte[] key;
        private int taken;
        private boolean present;

        PastEntries(byte[] key) {
            this.key = key;
        }

        @Override
        public boolean hasNext() {
            if (!equals(reading)) {
                reading = this;
                present = past.last(KeyCodec.pastPrefix(key)) != null;
                for (int i = 0; i < taken; i++) {
                    present = past.previous() != null;
                }
            }
            return present;
        }

        @Override
        public Entry<Image> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Entry<Image> entry = codec.fromIndex(past.value());
            present = past.previous() != null;
            taken++;
            return entry;
        }
    }

    @Override
    public void close() {
        past.close();
    }
}
