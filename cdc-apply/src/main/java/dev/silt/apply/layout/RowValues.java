package dev.silt.apply.layout;

import dev.silt.core.expression.Projection;
import dev.silt.core.expression.RowEquality;
import dev.silt.scd.Values;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The rows of one layout, as the rules see them. It serves one thread. */
public final class RowValues implements Values<Image> {
    private final Layout layout;
    private final Projection pack;
    private final RowEquality tracked;

    public RowValues(Layout layout) {
        this.layout = layout;
        pack = Projection.converting(layout.columns(), layout.columns());
        tracked = RowEquality.on(
                layout.columns(), layout.ordinalsOf(layout.table().history().tracked()));
    }

    @Override
    public boolean same(Image left, Image right) {
        return left.isSameAs(right);
    }

    @Override
    public boolean sameTracked(Image left, Image right) {
        return tracked.test(left.row(), right.row());
    }

    @Override
    public Image withCells(Image row, BitSet cells, @Nullable Image from) {
        if (cells.nextSetBit(CellTree.FUTURE + 1) < 0) {
            return row;
        }
        return new Image(pack.apply(layout.cells().mix(row.row(), cells, from == null ? null : from.row()))
                .copy());
    }

    @Override
    public BitSet allCells() {
        BitSet all = new BitSet();
        all.set(0, layout.cellCount());
        return all;
    }
}
