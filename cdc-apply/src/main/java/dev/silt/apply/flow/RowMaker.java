package dev.silt.apply.flow;

import dev.silt.apply.layout.Layout;
import dev.silt.core.expression.Projection;
import dev.silt.core.expression.SqlExpression;
import dev.silt.core.schema.FieldNames;
import dev.silt.scd.Entry;
import dev.silt.spec.model.ColumnChoice;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Builds the rows of one layout of the table from a flow's selected columns. It serves one thread. */
final class RowMaker {
    private final Layout layout;
    private final List<SqlExpression> values;
    private final Projection wholeRow;
    /** For each column of the table, the input column that it comes from, or -1. */
    private final int[] sources;

    private final int[] textPartitions;

    RowMaker(FlowPlan plan, Layout layout) {
        this.layout = layout;
        StructField[] columns = layout.columns().fields();
        StructType input = plan.output();
        StructType kept = plan.columns();
        sources = Arrays.stream(columns)
                .mapToInt(column -> FieldNames.indexOf(kept, column.name()) < 0 ? -1 : plan.ordinalOf(column.name()))
                .toArray();
        values = IntStream.range(0, columns.length)
                .mapToObj(i -> sources[i] < 0
                        ? SqlExpression.nullOf(columns[i].dataType())
                        : SqlExpression.column(input, sources[i]).convertTo(columns[i].dataType()))
                .toList();
        wholeRow = Projection.of(values);
        textPartitions = layout.ordinalsOf(ColumnChoice.only(layout.partitionColumns())).stream()
                .filter(i -> columns[i].dataType() instanceof StringType)
                .toArray();
    }

    /** Gives these columns of the table, and null in the others. */
    Projection only(BitSet ordinals) {
        return Projection.of(IntStream.range(0, values.size())
                .mapToObj(i -> ordinals.get(i)
                        ? values.get(i)
                        : SqlExpression.nullOf(values.get(i).type()))
                .toList());
    }

    /** The next call overwrites the result. */
    UnsafeRow row(InternalRow input) {
        UnsafeRow row = wholeRow.apply(input);
        for (int column : textPartitions) {
            if (!row.isNullAt(column) && row.getUTF8String(column).numBytes() == 0) {
                String name = layout.columns().fields()[column].name();
                throw new Unusable(
                        "its partition column " + name + " is empty, which Delta would read as null; select nullif("
                                + name + ", '') if that is wanted");
            }
        }
        return row;
    }

    /** The table's cells that come from these selected columns. */
    BitSet cellsOf(BitSet selected) {
        if (selected.isEmpty()) {
            return Entry.NO_CELLS;
        }
        BitSet cells = new BitSet();
        for (int column = 0; column < sources.length; column++) {
            if (sources[column] >= 0 && selected.get(sources[column])) {
                layout.cells().addColumn(column, cells);
            }
        }
        return cells;
    }
}
