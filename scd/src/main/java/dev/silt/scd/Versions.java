package dev.silt.scd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Derives SCD 2 versions from a key's entries: which entries are rows, with what values, from when to when. */
final class Versions<V> {
    private static final int KEPT_MARKS = Placement.AFTER_DELETE | Placement.BEFORE_GAP | Placement.ERASED;

    private final Rules<V> rules;
    private final List<Entry<V>> derived;
    private byte[] clock = Sequence.LOWEST.label();
    private @Nullable V inherited;
    /** The index of the newest entry of the version that has not ended, or -1. */
    private int open = -1;
    /** That entry as it is stored, if nothing about its values has changed. */
    private @Nullable Entry<V> settledOpen;

    private Versions(Rules<V> rules, int size) {
        this.rules = rules;
        this.derived = new ArrayList<>(size);
    }

    /**
     * Returns one entry for each given entry; the same object where nothing about it changes.
     *
     * @param anchored the first entry sums up those before it: its values and its version's start are final
     */
    static <V> List<Entry<V>> derive(Rules<V> rules, List<Entry<V>> entries, boolean anchored) {
        Versions<V> versions = new Versions<>(rules, entries.size());
        for (int i = 0; i < entries.size(); i++) {
            versions.add(
                    entries.get(i), i + 1 < entries.size() ? entries.get(i + 1).sequence() : null, anchored && i == 0);
        }
        versions.close(null);
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).isSaved() && versions.isSame(entries.get(i), versions.derived.get(i))) {
                versions.derived.set(i, entries.get(i));
            }
        }
        return versions.derived;
    }

    private void add(Entry<V> entry, @Nullable Sequence next, boolean anchor) {
        // Source clocks can run backwards, and intervals must not.
        Sequence sequence = entry.sequence().labelledAtLeast(clock);
        clock = sequence.label();
        V values = entry.values();
        if (values != null && !anchor && !entry.unset().isEmpty()) {
            values = rules.values()
                    .withCells(values, entry.unset(), entry.placement().has(Placement.AFTER_DELETE) ? null : inherited);
        }
        Sequence truncate = rules.truncates().between(sequence, next);
        inherited = truncate == null ? values : null;
        if (truncate != null && entry.placement().has(Placement.BEFORE_GAP) && !(entry.isSaved() && entry.isShown())) {
            // The version outlived the truncates among its forgotten events, since their transactions brought its row
            // back.
            truncate = rules.truncates().between(sequence.max(rules.forgottenEvents()), next);
        }
        byte[] start = null;
        if (!sequence.isAtomicWith(truncate != null ? truncate : next)) {
            boolean settled = isSettled(entry, values);
            start = anchor ? entry.placement().start() : startOfVersion(values, settled);
            settledOpen = settled ? entry : null;
            open = values == null ? -1 : derived.size();
        }
        int marks = (entry.placement().marks() & KEPT_MARKS) | (next == null ? 0 : Placement.PAST);
        derived.add(new Entry<>(
                sequence, values, entry.unset(), Provenance.NONE, new Placement(marks, start, null), Entry.UNSAVED, 0));
        if (truncate != null) {
            clock = truncate.labelledAtLeast(clock).label();
            if (!truncate.isAtomicWith(next)) {
                close(clock);
            }
        }
    }

    private boolean isSettled(Entry<V> entry, @Nullable V values) {
        return entry.isSaved()
                && entry.placement().start() != null
                && (values == null
                        || entry.unset().isEmpty()
                        || rules.values().same(requireNonNull(entry.values()), values));
    }

    /** Stored neighbours stay as they were found, even if someone has since edited a row or the tracked columns. */
    private boolean continuesVersion(V values, boolean settled) {
        Entry<V> neighbour = settledOpen;
        return (settled && neighbour != null)
                ? !neighbour.isShown()
                : rules.values().sameTracked(requireNonNull(derived.get(open).values()), values);
    }

    private byte @Nullable [] startOfVersion(@Nullable V values, boolean settled) {
        if (open >= 0 && values != null && continuesVersion(values, settled)) {
            return derived.get(open).placement().start();
        }
        close(clock);
        return clock;
    }

    private void close(byte @Nullable [] end) {
        if (open >= 0) {
            Entry<V> last = derived.get(open);
            derived.set(
                    open,
                    last.placed(new Placement(
                            last.placement().marks() | Placement.SHOWN,
                            last.placement().start(),
                            end)));
            open = -1;
        }
    }

    private boolean isSame(Entry<V> stored, Entry<V> now) {
        return stored.placement().equals(now.placement())
                && stored.sequence().equals(now.sequence())
                && (stored.unset().isEmpty()
                        || rules.values().same(requireNonNull(stored.values()), requireNonNull(now.values())));
    }
}
