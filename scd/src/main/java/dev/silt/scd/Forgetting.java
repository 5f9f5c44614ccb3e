package dev.silt.scd;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which hidden SCD 2 entries can go, and what can still be decided without them. The first and last entries of a version
 * stay, as does the delete that ends it; a mark on the entry before says that some between them are gone.
 */
final class Forgetting {
    private Forgetting() {}

    /** Takes a key's whole history, as stored, and returns what remains of it. */
    static <V> List<Entry<V>> without(List<Entry<V>> entries, Predicate<Entry<V>> expired, List<Entry<V>> dropped) {
        List<Entry<V>> kept = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            Entry<V> entry = entries.get(i);
            Entry<V> previous = kept.isEmpty() ? null : kept.get(kept.size() - 1);
            Entry<V> next = i + 1 < entries.size() ? entries.get(i + 1) : null;
            if (entry.isShown()
                    || !expired.test(entry)
                    || !isDispensable(previous, entry, next)
                    || mayEndItsVersion(entry, next, entries.get(entries.size() - 1))) {
                kept.add(entry);
                continue;
            }
            dropped.add(entry);
            if (previous != null
                    && !entry.isDelete()
                    && !isOverwritten(entry)
                    && !previous.placement().has(Placement.BEFORE_GAP)) {
                kept.set(kept.size() - 1, previous.placed(previous.placement().with(Placement.BEFORE_GAP)));
            }
        }
        Entry<V> last = kept.isEmpty() ? null : kept.get(kept.size() - 1);
        if (last != null && last.placement().has(Placement.PAST)) {
            kept.set(kept.size() - 1, last.placed(last.placement().without(Placement.PAST)));
        }
        return kept;
    }

    private static boolean isDispensable(@Nullable Entry<?> previous, Entry<?> entry, @Nullable Entry<?> next) {
        if (entry.isDelete()) {
            return !isOverwritten(entry) && (previous == null || (previous.isDelete() && !isOverwritten(previous)));
        }
        if (next == null
                || entry.placement().has(Placement.AFTER_DELETE)
                || !Cells.minus(next.unset(), entry.unset()).isEmpty()) {
            return false;
        }
        if (isOverwritten(entry)) {
            return entry.sequence().isAtomicWith(next.sequence());
        }
        return previous != null && !previous.isDelete() && !previous.isShown() && !isOverwritten(previous);
    }

    /** The rest of the key's last transaction may be yet to come, and may overwrite what has continued the version. */
    private static boolean mayEndItsVersion(Entry<?> entry, @Nullable Entry<?> next, Entry<?> last) {
        return next != null
                && !entry.isDelete()
                && !isOverwritten(entry)
                && last.sequence().transaction() != 0
                && last.sequence().isAtomicWith(next.sequence());
    }

    private static boolean isOverwritten(Entry<?> entry) {
        return entry.placement().start() == null;
    }

    /** Whether every gap still lies inside one version, with the tracked values that it had. */
    static <V> boolean leavesGapsAlone(Values<V> values, List<Entry<V>> before, List<Entry<V>> after) {
        int next = 0;
        V tracked = null;
        for (Entry<V> now : after) {
            while (next < before.size()
                    && !now.sequence().isBefore(before.get(next).sequence())) {
                Entry<V> was = before.get(next++);
                tracked = isOverwritten(was) ? tracked : was.values();
            }
            if (now.placement().has(Placement.BEFORE_GAP) && !isOverwritten(now)) {
                V held = now.values();
                if (now.isShown() || held == null || (tracked != null && !values.sameTracked(tracked, held))) {
                    return false;
                }
            }
        }
        return true;
    }
}
