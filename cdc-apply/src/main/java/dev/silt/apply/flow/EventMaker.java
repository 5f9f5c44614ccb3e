package dev.silt.apply.flow;

import dev.silt.apply.batch.Event;
import dev.silt.apply.batch.Role;
import dev.silt.apply.codec.KeyCodec;
import dev.silt.apply.layout.CellTree;
import dev.silt.apply.layout.Evolution;
import dev.silt.apply.layout.Image;
import dev.silt.apply.layout.Layout;
import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.expression.Projection;
import dev.silt.scd.Entry;
import dev.silt.scd.Sequence;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.ColumnChoice;
import dev.silt.spec.model.Format;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Turns the changes of one shape into events in one layout of the table. It serves one thread. */
final class EventMaker {
    private final ApplyChanges flow;
    private final FlowPlan plan;
    private final Layout layout;
    private final Screening screening;
    private final @Nullable RowRules rules;
    private final Sequencer sequencer;
    private final NumbersAsText numbers;
    private final KeyCodec keys;
    private final RowMaker rows;
    private final BitSet keyOrdinals;
    private final Projection keyOnly;
    private final int[] skippingNulls;
    private final boolean skipsNulls;
    private final boolean keyCanChange;
    private final boolean settlesSnapshots;
    private final @Nullable Predicate<InternalRow> erased;

    EventMaker(ApplyChanges flow, FlowPlan plan, Layout layout, Evolution evolution, Screening screening) {
        this.screening = screening;
        erased = ErasedRows.of(screening.erased(), flow, plan.selection().schema(), layout);
        rules = plan.rules(layout);
        this.flow = flow;
        this.plan = plan;
        this.layout = layout;
        rows = new RowMaker(plan, layout);
        keyOrdinals = layout.ordinalsOf(ColumnChoice.only(layout.definition().keys()));
        keyOnly = rows.only(keyOrdinals);
        sequencer = plan.newSequencer();
        numbers = sequencer.numbersAsText(evolution);
        keys = layout.newKeyCodec();
        keyCanChange = plan.keyCanChangeInAnUpdate();
        skipsNulls = !flow.ignoreNullUpdates().equals(ColumnChoice.NONE);
        skippingNulls = layout.ordinalsOf(flow.ignoreNullUpdates()).stream().toArray();
        settlesSnapshots = skipsNulls && flow.source().format() == Format.CAPTURED && KeyedTranslator.takesSweeps(flow);
    }

    Layout layout() {
        return layout;
    }

    /**
     * Null if a rule or an erasure keeps the change out. Throws {@link Unusable} or {@link EvaluationError} for a bad record. The next
     * call overwrites the values.
     */
    @Nullable
    Event make(Change change) {
        SourceRecord record = change.record();
        InternalRow selected = plan.selection().apply(change);
        BitSet unchanged = plan.conditions().unchangedIn(change);
        Operation operation = plan.conditions().operation(change, selected);
        if (operation == Operation.TRUNCATE) {
            return Event.ofEveryKey(Role.TRUNCATE, sequenceOf(change, selected), layout, flow, record);
        }
        if (erased != null && erased.test(selected)) {
            return null;
        }
        boolean leavesRow = operation == Operation.UPSERT && plan.conditions().admits(selected);
        if (leavesRow && !screening.passes(rules, selected, unchanged)) {
            return null;
        }
        UnsafeRow row = leavesRow ? rows.row(selected) : keyOnly.apply(selected);
        byte[] key = keys.of(row);
        if (key == null) {
            throw new Unusable("its key " + layout.definition().keys() + " has a null");
        }
        Sequence sequence = sequenceOf(change, selected);
        if (!leavesRow) {
            return new Event(key, Entry.delete(sequence), operation, Role.PLAIN, layout, flow, record);
        }
        BitSet unsent = rows.cellsOf(unchanged);
        Role role = flow.where() != null && !unsent.isEmpty()
                ? Role.NEEDS_ROW
                : settlesSnapshots && change.snapshot() ? Role.SNAPSHOT : Role.PLAIN;
        return new Event(
                key, Entry.upsert(sequence, new Image(row), unset(row, unsent)), operation, role, layout, flow, record);
    }

    boolean isErased(Change change) {
        return erased != null && erased.test(plan.selection().apply(change));
    }

    /** The key that a change gives its row, or null if that has a null. */
    byte @Nullable [] keyOf(Change change) {
        return keys.of(keyOnly.apply(plan.selection().apply(change)));
    }

    /** The same, and null too for a change that truncates. */
    byte @Nullable [] addressOf(Change change) {
        InternalRow selected = plan.selection().apply(change);
        return plan.conditions().operation(change, selected) == Operation.TRUNCATE
                ? null
                : keys.of(keyOnly.apply(selected));
    }

    int writerOf(byte[] key, int writers) {
        return keys.writerOf(key, writers);
    }

    /** Whether the change's old row may have another key. */
    boolean mayMove(Change change) {
        return change.oldRow() != null && (change.movesKey() || keyCanChange);
    }

    Sequence sequenceOf(Change change) {
        return sequenceOf(change, plan.selection().apply(change));
    }

    private Sequence sequenceOf(Change change, InternalRow selected) {
        return flow.mode() == ApplyChanges.Mode.SEED ? Sequence.LOWEST : sequencer.of(change, selected, numbers);
    }

    boolean keyCanChangeInAnUpdate() {
        return keyCanChange;
    }

    /**
     * The key that a row had before an update, or null if the old row does not say.
     *
     * @param movesKey whether the old row's values are real, so that a part of the key shows whether it has changed
     */
    byte @Nullable [] keyBefore(Change oldRow, byte @Nullable [] newKey, boolean movesKey) {
        UnsafeRow old = keyOnly.apply(plan.selection().apply(oldRow));
        byte[] key = keys.of(old);
        if (key == null && movesKey && newKey != null && differsInPart(old, newKey)) {
            throw new Unusable(
                    "it changes the key " + layout.definition().keys()
                            + " of a row and gives only a part of the old one; use the source's own key, or on Postgres REPLICA IDENTITY FULL");
        }
        return key;
    }

    private boolean differsInPart(UnsafeRow old, byte[] newKey) {
        StructField[] columns = layout.columns().fields();
        InternalRow mixed = keys.toRow(newKey, columns.length);
        keyOrdinals.stream()
                .filter(i -> !old.isNullAt(i))
                .forEach(i -> mixed.update(i, old.get(i, columns[i].dataType())));
        return !Arrays.equals(keys.of(mixed), newKey);
    }

    /** The update of a key as an heir, or null if it needs nothing from the row that it leaves. */
    @Nullable
    Event asHeir(Change change, Event update) {
        Image values = update.entry().values();
        BitSet unsent = rows.cellsOf(plan.conditions().unchangedIn(change));
        if (values == null || unsent.isEmpty()) {
            return null;
        }
        Entry<Image> entry = Entry.upsert(update.entry().sequence(), values, unsent);
        return new Event(update.key(), entry, Operation.UPSERT, Role.HEIR, layout, flow, update.record());
    }

    private BitSet unset(UnsafeRow row, BitSet unsent) {
        if (!skipsNulls) {
            return unsent;
        }
        BitSet unset = new BitSet();
        unset.set(CellTree.FUTURE);
        unset.or(unsent);
        for (int column : skippingNulls) {
            layout.cells().addNulls(row, column, unset);
        }
        return unset;
    }
}
