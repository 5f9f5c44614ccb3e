package dev.silt.scd;

import java.util.BitSet;

/** Set operations that leave their operands alone. */
final class Cells {
    private Cells() {}

    static BitSet minus(BitSet left, BitSet right) {
        BitSet result = (BitSet) left.clone();
        result.andNot(right);
        return result;
    }

    static BitSet both(BitSet left, BitSet right) {
        BitSet result = (BitSet) left.clone();
        result.and(right);
        return result;
    }
}
