package dev.silt.apply.batch;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;

/** The distinct keys of a batch, in order, each with its events. */
public final class KeyGroups extends AbstractList<byte[]> implements RandomAccess {
    private final PackedEvents events;
    private final List<Batch.Truncate> truncates;
    private final int[] order;
    /** Where in the order each key's events begin, and one more for the end. */
    private final IntArrayList starts = new IntArrayList();

    public KeyGroups(PackedEvents events, List<Batch.Truncate> truncates) {
        this.events = events;
        this.truncates = truncates;
        this.order = events.sortedByKey();
        for (int i = 0; i < order.length; i++) {
            if (i == 0 || !events.haveSameKey(order[i - 1], order[i])) {
                starts.add(i);
            }
        }
        starts.add(order.length);
    }

    @Override
    public byte[] get(int position) {
        return events.key(order[starts.getInt(position)]);
    }

    @Override
    public int size() {
        return starts.size() - 1;
    }

    /** The position of an event's key. */
    public int positionOf(int index) {
        return Collections.binarySearch(this, events.key(index), Arrays::compareUnsigned);
    }

    /** A position of -1 stands for a key that the batch does not have, which only its truncates reach. */
    public Arrivals arrivals(int position) {
        return position < 0
                ? new Arrivals(events, truncates, order, 0, 0)
                : new Arrivals(events, truncates, order, starts.getInt(position), starts.getInt(position + 1));
    }

    public void prefetch(int from, int to) {
        events.prefetch(order, starts.getInt(from), starts.getInt(to));
    }
}
