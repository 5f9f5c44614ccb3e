package dev.silt.apply.layout;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the cells of a table: its columns and, at any depth, the fields of its structs. A struct's own cell says whether
 * it is null. Stored rows refer to these numbers, so a cell keeps its number when others are added.
 */
public final class CellTree {
    /** Stands for the cells that the table does not have yet. */
    public static final int FUTURE = 0;

    private final StructType type;
    private final int[] numbers;
    private final @Nullable CellTree[] children;
    private final BitSet[] subtrees;

    /** @param paths the cells in the order of their numbers, from 1; new ones are appended to it */
    CellTree(StructType type, List<String> parent, List<List<String>> paths) {
        this.type = type;
        numbers = new int[type.length()];
        children = new CellTree[type.length()];
        subtrees = new BitSet[type.length()];
        for (int i = 0; i < numbers.length; i++) {
            StructField field = type.fields()[i];
            List<String> path = Stream.concat(parent.stream(), Stream.of(fold(field.name())))
                    .toList();
            if (!paths.contains(path)) {
                paths.add(path);
            }
            numbers[i] = paths.indexOf(path) + 1;
            subtrees[i] = new BitSet();
            subtrees[i].set(numbers[i]);
            if (field.dataType() instanceof StructType struct) {
                CellTree child = new CellTree(struct, path, paths);
                children[i] = child;
                Arrays.stream(child.subtrees).forEach(subtrees[i]::or);
            }
        }
    }

    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Adds the cells of a column, and of all its fields. */
    public void addColumn(int column, BitSet cells) {
        cells.or(subtrees[column]);
    }

    /** Adds those cells of a column that are null in the row. */
    public void addNulls(InternalRow row, int column, BitSet cells) {
        CellTree child = children[column];
        if (row.isNullAt(column)) {
            addColumn(column, cells);
        } else if (child != null) {
            InternalRow struct = row.getStruct(column, child.numbers.length);
            for (int i = 0; i < child.numbers.length; i++) {
                child.addNulls(struct, i, cells);
            }
        }
    }

    /** The row with the given cells taken from another. */
    InternalRow mix(@Nullable InternalRow row, BitSet cells, @Nullable InternalRow other) {
        GenericInternalRow mixed = new GenericInternalRow(numbers.length);
        for (int i = 0; i < numbers.length; i++) {
            InternalRow source = cells.get(numbers[i]) ? other : row;
            CellTree child = children[i];
            if (source == null || source.isNullAt(i)) {
                continue;
            }
            mixed.update(
                    i,
                    child == null
                            ? source.get(i, type.fields()[i].dataType())
                            : child.mix(child.in(row, i), cells, child.in(other, i)));
        }
        return mixed;
    }

    private @Nullable InternalRow in(@Nullable InternalRow parent, int ordinal) {
        return parent == null || parent.isNullAt(ordinal) ? null : parent.getStruct(ordinal, numbers.length);
    }
}
