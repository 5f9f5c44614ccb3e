package dev.silt.scd;

import java.util.List;
import java.util.function.Predicate;

/**
 * The events of one key while a batch is applied to it. Whatever the order of the calls, the result is that of all
 * events sorted by sequence, with ties in the order of arrival.
 */
public interface Timeline<V> {

    Outcome apply(Entry<V> event);

    /** Applies a truncate that the {@link Rules} already list. */
    void truncate(Sequence truncate);

    /** Turns the row at this sequence, which someone deleted from the table, into a delete that wins ties. */
    void erase(Sequence sequence);

    /**
     * Drops those expired hidden entries that the table does not depend on.
     *
     * @return the dropped entries
     */
    List<Entry<V>> forget(Predicate<Entry<V>> expired);

    Revision<V> revision();
}
