package dev.silt.scd;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * What all keys of a table share.
 *
 * @param forgottenDeletes the highest sequence among the deletes whose retention ran out
 * @param forgottenEvents the same among the SCD 2 events that opened no version
 */
public record Rules<V>(
        Values<V> values,
        Truncates truncates,
        @Nullable Sequence forgottenDeletes,
        @Nullable Sequence forgottenEvents) {

    /** The SCD 1 timeline of a key whose only kept entry is {@code stored}. */
    public Timeline<V> latest(@Nullable Entry<V> stored) {
        return new LatestTimeline<>(this, stored);
    }

    /**
     * The SCD 2 timeline of a key.
     *
     * @param older the entries before {@code last}, newest first; read only as far back as late events reach
     */
    public Timeline<V> history(@Nullable Entry<V> last, Iterator<Entry<V>> older) {
        return new HistoryTimeline<>(this, last, older);
    }

    Entry<V> placeByArrival(Entry<V> event, @Nullable Entry<V> last) {
        Sequence newest = (last == null ? Sequence.LOWEST : last.sequence()).max(truncates.last());
        return event.at(event.sequence().placedAfter(newest));
    }

    /** Whether an entry that nothing of its key has followed is still a row when this event comes. */
    boolean isRowAt(Entry<V> entry, Sequence event) {
        if (event.isByArrival()) {
            return !entry.isDelete() && truncates.firstAfter(entry.sequence()) == null;
        }
        return !entry.isDelete()
                && entry.sequence().compareFinely(event) <= 0
                && truncates.between(entry.sequence(), event) == null;
    }

    /** Whether a key with this last entry was deleted before the event, or may have been. */
    boolean isDeletedBefore(@Nullable Entry<V> last, Sequence event) {
        return last == null ? forgottenDeletes != null : last.isDeleteBefore(event);
    }

    /** What it means that {@code winner} took the place of {@code loser}, which has the same sequence. */
    Verdict ofTie(Entry<V> loser, Entry<V> winner) {
        if (loser.sequence().fine() != winner.sequence().fine()) {
            return Verdict.APPLIED;
        }
        V before = loser.values();
        V after = winner.values();
        if (loser.isDelete() != winner.isDelete() || (before != null && after != null && !values.same(before, after))) {
            return Verdict.WON_TIE;
        }
        return loser.unset().equals(winner.unset()) ? Verdict.DUPLICATE : Verdict.APPLIED;
    }
}
