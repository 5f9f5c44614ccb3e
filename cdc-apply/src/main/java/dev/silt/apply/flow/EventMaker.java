package dev.silt.apply.flow;

import dev.silt.apply.batch.Event;
import dev.silt.apply.codec.KeyCodec;
import dev.silt.apply.layout.CellTree;
import dev.silt.apply.layout.Image;
import dev.silt.apply.layout.Layout;
import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.expression.Projection;
import dev.silt.core.expression.SqlExpression;
import dev.silt.core.schema.FieldNames;
import dev.silt.scd.Entry;
import dev.silt.scd.Sequence;
import dev.silt.spec.model.ApplyChanges;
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
import org.jspecify.annotations.Nullable;

/** Turns the changes of one shape into events in one layout of the table. It serves one thread. */
final class EventMaker {
    private final ApplyChanges flow;
    private final FlowPlan plan;
    private final Layout layout;
    private final Sequencer sequencer;
    private final KeyCodec keys;
    private final Projection wholeRow;
    private final Projection keyOnly;
    /** For each column of the table, the selected column that it comes from, or -1. */
    private final int[] sources;

    private final int[] skippingNulls;
    private final boolean skipsNulls;
    private final boolean keyCanChange;
    private final int[] textPartitions;

    EventMaker(ApplyChanges flow, FlowPlan plan, Layout layout) {
        this.flow = flow;
        this.plan = plan;
        this.layout = layout;
        StructType selected = plan.selection().schema();
        StructType kept = plan.columns();
        StructField[] columns = layout.columns().fields();
        BitSet keyOrdinals =
                layout.ordinalsOf(ColumnChoice.only(layout.definition().keys()));
        sources = Arrays.stream(columns)
                .mapToInt(column ->
                        FieldNames.indexOf(kept, column.name()) < 0 ? -1 : FieldNames.indexOf(selected, column.name()))
                .toArray();
        List<SqlExpression> values = IntStream.range(0, columns.length)
                .mapToObj(i -> sources[i] < 0
                        ? SqlExpression.nullOf(columns[i].dataType())
                        : SqlExpression.column(selected, sources[i]).convertTo(columns[i].dataType()))
                .toList();
        wholeRow = Projection.of(values);
        keyOnly = Projection.of(IntStream.range(0, columns.length)
                .mapToObj(i -> keyOrdinals.get(i) ? values.get(i) : SqlExpression.nullOf(columns[i].dataType()))
                .toList());
        sequencer = plan.newSequencer();
        keys = layout.newKeyCodec();
        keyCanChange = plan.keyCanChangeInAnUpdate();
        skipsNulls = !flow.ignoreNullUpdates().equals(ColumnChoice.NONE);
        skippingNulls = layout.ordinalsOf(flow.ignoreNullUpdates()).stream().toArray();
        textPartitions = layout.ordinalsOf(ColumnChoice.only(layout.partitionColumns())).stream()
                .filter(i -> columns[i].dataType() instanceof StringType)
                .toArray();
    }

    Layout layout() {
        return layout;
    }

    /** Throws {@link Unusable} or {@link EvaluationError} for a bad record. The next call overwrites the values. */
    Event make(Change change) {
        SourceRecord record = change.record();
        InternalRow selected = plan.selection().apply(change);
        BitSet unchanged =
                change.unchanged() == null ? Entry.NO_CELLS : plan.selection().unchanged(change.unchanged());
        if (!unchanged.isEmpty()) {
            plan.requireDecidable(unchanged);
        }
        Operation operation = plan.operation(change, selected);
        if (operation == Operation.TRUNCATE) {
            return Event.truncate(sequencer.of(change, selected), layout, flow, record);
        }
        boolean leavesRow = operation == Operation.UPSERT && plan.admits(selected);
        UnsafeRow row = (leavesRow ? wholeRow : keyOnly).apply(selected);
        byte[] key = keys.of(row);
        if (key == null) {
            throw new Unusable("its key " + layout.definition().keys() + " has a null");
        }
        Sequence sequence = sequencer.of(change, selected);
        Entry<Image> entry =
                leavesRow ? Entry.upsert(sequence, image(row), unset(row, unchanged)) : Entry.delete(sequence);
        return new Event(
                key,
                entry,
                operation,
                leavesRow && flow.where() != null && lacksValues(unchanged),
                layout,
                flow,
                record);
    }

    boolean keyCanChangeInAnUpdate() {
        return keyCanChange;
    }

    /** The delete of the key that a row had before an update, unless it still has it or the old row does not say. */
    @Nullable
    Event departure(Change oldRow, Event update, boolean valuesUnsent) {
        byte[] key = keys.of(keyOnly.apply(plan.selection().apply(oldRow)));
        if (key == null || Arrays.equals(key, update.key())) {
            return null;
        }
        if (valuesUnsent && !update.entry().unset().isEmpty()) {
            throw new Unusable(
                    "it changes the key of a row and does not send all its values again; on Postgres, REPLICA IDENTITY FULL sends them");
        }
        return new Event(
                key, Entry.delete(update.entry().sequence()), Operation.DELETE, false, layout, flow, update.record());
    }

    private boolean lacksValues(BitSet unchanged) {
        return !unchanged.isEmpty() && Arrays.stream(sources).anyMatch(source -> source >= 0 && unchanged.get(source));
    }

    private Image image(UnsafeRow row) {
        for (int column : textPartitions) {
            if (!row.isNullAt(column) && row.getUTF8String(column).numBytes() == 0) {
                String name = layout.columns().fields()[column].name();
                throw new Unusable(
                        "its partition column " + name + " is empty, which Delta would read as null; select nullif("
                                + name + ", '') if that is wanted");
            }
        }
        return new Image(row);
    }

    private BitSet unset(UnsafeRow row, BitSet unchanged) {
        if (!skipsNulls && unchanged.isEmpty()) {
            return Entry.NO_CELLS;
        }
        BitSet unset = new BitSet();
        unset.set(CellTree.FUTURE, skipsNulls);
        for (int column : skippingNulls) {
            layout.cells().addNulls(row, column, unset);
        }
        for (int column = 0; column < sources.length && !unchanged.isEmpty(); column++) {
            if (sources[column] >= 0 && unchanged.get(sources[column])) {
                layout.cells().addColumn(column, unset);
            }
        }
        return unset;
    }
}
