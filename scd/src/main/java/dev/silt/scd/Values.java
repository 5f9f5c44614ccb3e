package dev.silt.scd;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What the rules need to know about rows. A cell is a column or a field of a struct, and has a number.
 *
 * @param <V> a row's values
 */
public interface Values<V> {

    boolean same(V left, V right);

    boolean sameTracked(V left, V right);

    /** Returns {@code row} with the given cells taken from {@code from}, or null where there is none. */
    V withCells(V row, BitSet cells, @Nullable V from);

    /** Every cell, in a set that the caller may change. */
    BitSet allCells();
}
