package dev.silt.apply.flow;

import dev.silt.apply.batch.Batch;
import dev.silt.apply.batch.Event;
import dev.silt.apply.batch.Role;
import dev.silt.apply.codec.ByteWriter;
import dev.silt.apply.layout.Evolution;
import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.Sweep;
import dev.silt.scd.Entry;
import dev.silt.scd.Sequence;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Format;
import dev.silt.spec.model.Table;
import java.util.Arrays;
import java.util.function.Supplier;

/** Makes events of the changes of a flow that applies them by key, which a seed does too. */
final class KeyedTranslator implements Translator {
    private final ApplyChanges flow;
    private final Evolution evolution;
    private final boolean labelled;
    private final boolean isSeed;

    /** Whether the table gets all changes of all rows in the database's own order, and nothing else. */
    private final boolean inExactOrder;

    private final Bindings<EventMaker> makers;
    private final ByteWriter scratch = new ByteWriter();

    KeyedTranslator(Table table, ApplyChanges flow, Evolution evolution) {
        this.flow = flow;
        this.evolution = evolution;
        labelled = table.history().scdType() == 2;
        isSeed = flow.mode() == ApplyChanges.Mode.SEED;
        inExactOrder = flow.source().format() == Format.CAPTURED
                && takesSweeps(flow)
                && table.flows().size() == 1;
        makers = new Bindings<>(table, flow, evolution, (plan, layout) -> new EventMaker(flow, plan, layout));
    }

    /** Only the log order tells the keys that a snapshot saw from the others. */
    static boolean takesSweeps(ApplyChanges flow) {
        return flow.mode() == ApplyChanges.Mode.MERGE && flow.sequenceBy().isEmpty();
    }

    @Override
    public void translate(Change change, Batch run) {
        if (change.operation() == Operation.TRUNCATE
                && (isSeed || flow.sequenceBy().isEmpty())) {
            // It has no columns, and may come before any message that has.
            Sequence sequence = isSeed
                    ? Sequence.LOWEST
                    : Sequencer.inLog(change.position(), change.commitMicros(), labelled, scratch);
            run.add(
                    Event.ofEveryKey(Role.TRUNCATE, sequence, evolution.current(), flow, change.record()),
                    change.commitMicros());
            return;
        }
        EventMaker maker = makers.of(change.shape());
        Event event = maker.make(change);
        Supplier<Change> oldRow = change.oldRow();
        if (oldRow != null
                && event.operation() == Operation.UPSERT
                && (change.movesKey() || maker.keyCanChangeInAnUpdate())) {
            event = move(maker, change, event, oldRow.get(), run);
        }
        if (!event.entry().unset().isEmpty() && !maker.layout().definition().partial()) {
            evolution.expectPartialEvents();
        }
        run.add(event, change.commitMicros());
    }

    /** Adds the delete of the old key if the update has left it, and returns the update as it then is. */
    private Event move(EventMaker maker, Change change, Event update, Change old, Batch run) {
        EventMaker ofOld = makers.of(old.shape());
        byte[] oldKey = ofOld.keyBefore(old, update, change.movesKey());
        if (oldKey == null && flow.source().format() == Format.CAPTURED) {
            throw new Unusable("it does not show whether its row had another key "
                    + ofOld.layout().definition().keys()
                    + " before; use the source table's own key, or on Postgres REPLICA IDENTITY FULL");
        }
        if (oldKey == null || Arrays.equals(oldKey, update.key())) {
            return update;
        }
        Event heir = maker.asHeir(change, update);
        run.add(
                new Event(
                        oldKey,
                        Entry.delete(update.entry().sequence()),
                        Operation.DELETE,
                        heir == null ? Role.DEPARTURE : Role.HANDOVER,
                        ofOld.layout(),
                        flow,
                        update.record()),
                change.commitMicros());
        if (heir != null) {
            return heir;
        }
        boolean mayCollide = inExactOrder
                && maker.keyCanChangeInAnUpdate()
                && update.role() == Role.PLAIN
                && !update.entry().isDelete();
        return mayCollide
                ? new Event(
                        update.key(),
                        update.entry(),
                        Operation.UPSERT,
                        Role.ENTRANT,
                        update.layout(),
                        flow,
                        update.record())
                : update;
    }

    @Override
    public void translate(Sweep sweep, Batch run) {
        if (!takesSweeps(flow)) {
            throw new Unusable(
                    "it ends a snapshot, and the keys that are gone can be told only under the source's log order; remove sequence_by, and rebuild the table with --full-refresh");
        }
        Sequence sequence = Sequencer.inLog(sweep.snapshot(), sweep.commitMicros(), labelled, scratch);
        run.add(
                Event.ofEveryKey(Role.SWEEP, sequence, evolution.current(), flow, sweep.record()),
                sweep.commitMicros());
    }

    @Override
    public void declare(RowShape shape) {
        makers.of(shape);
    }
}
