package dev.silt.scd;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where an SCD 1 row got the cells that its last event did not give. It stands in for the older events, so that a late
 * one can be weighed against them cell by cell.
 *
 * @param lastDelete events before it give nothing
 */
public record Provenance(@Nullable Sequence lastDelete, List<Gift> gifts) {
    public static final Provenance NONE = new Provenance(null, List.of());

    /** The cells for which the event at {@code sequence} is the newest that gave a value. */
    public record Gift(Sequence sequence, BitSet cells) {}

    /** Credits the cells to the event at {@code sequence}, and to no other. */
    Provenance crediting(Sequence sequence, BitSet cells) {
        List<Gift> result = new ArrayList<>(without(cells).gifts);
        if (!cells.isEmpty()) {
            result.add(new Gift(sequence, cells));
        }
        return new Provenance(lastDelete, result);
    }

    Provenance without(BitSet cells) {
        List<Gift> result = new ArrayList<>();
        for (Gift gift : gifts) {
            BitSet left = Cells.minus(gift.cells, cells);
            if (!left.isEmpty()) {
                result.add(new Gift(gift.sequence, left));
            }
        }
        return new Provenance(lastDelete, result);
    }

    BitSet cellsGiven(Predicate<Sequence> when) {
        BitSet cells = new BitSet();
        for (Gift gift : gifts) {
            if (when.test(gift.sequence)) {
                cells.or(gift.cells);
            }
        }
        return cells;
    }
}
