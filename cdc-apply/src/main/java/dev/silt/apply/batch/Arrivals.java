package dev.silt.apply.batch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks over some of a batch's events, with its truncates among them, in the order of arrival. */
public final class Arrivals {
    private final PackedEvents events;
    private final List<Batch.Truncate> truncates;
    private final int[] indexes;
    private final int to;
    private int next;
    private int nextTruncate;
    private int index = -1;

    /** @param indexes of the events, rising between {@code from} and {@code to} */
    Arrivals(PackedEvents events, List<Batch.Truncate> truncates, int[] indexes, int from, int to) {
        this.events = events;
        this.truncates = truncates;
        this.indexes = indexes;
        this.next = from;
        this.to = to;
    }

    /** Returns null at the end. */
    public @Nullable Event next() {
        if (nextTruncate < truncates.size()
                && (next == to || truncates.get(nextTruncate).after() <= indexes[next])) {
            return truncates.get(nextTruncate++).event();
        }
        if (next == to) {
            return null;
        }
        index = indexes[next++];
        return events.get(index);
    }

    /** The index in the batch of the last event that was not a truncate, or -1. */
    public int index() {
        return index;
    }
}
