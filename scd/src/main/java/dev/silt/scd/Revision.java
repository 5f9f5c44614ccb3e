package dev.silt.scd;

import java.util.List;

/** The stored rows of one key that go, and those that come. Both lists are in the order of sequence. */
public record Revision<V>(List<Entry<V>> removed, List<Entry<V>> added) {

    public boolean isEmpty() {
        return removed.isEmpty() && added.isEmpty();
    }
}
