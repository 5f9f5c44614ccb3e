package dev.silt.apply.flow;

import static java.util.Objects.requireNonNull;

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
import org.jspecify.annotations.Nullable;

/** Makes events of the changes of a flow that applies them by key, which a seed does too. */
final class KeyedTranslator implements Translator {
    private final ApplyChanges flow;
    private final Evolution evolution;
    private final Screening screening;
    private final SnapshotGate snapshots;
    private final KeyFilter own;
    private final boolean labelled;
    private final boolean isSeed;

    /** Whether the table gets all changes of all rows in the database's own order, and nothing else. */
    private final boolean inExactOrder;

    private final Bindings<EventMaker> makers;
    private final ByteWriter scratch = new ByteWriter();

    KeyedTranslator(
            Table table,
            ApplyChanges flow,
            Evolution evolution,
            Screening screening,
            SnapshotGate snapshots,
            KeyFilter own) {
        this.own = own;
        this.snapshots = snapshots;
        this.screening = screening;
        this.flow = flow;
        this.evolution = evolution;
        labelled = table.history().scdType() == 2;
        isSeed = flow.mode() == ApplyChanges.Mode.SEED;
        inExactOrder = flow.source().format() == Format.CAPTURED
                && takesSweeps(flow)
                && table.flows().size() == 1;
        makers = new Bindings<>(
                table, flow, evolution, (plan, layout) -> new EventMaker(flow, plan, layout, evolution, screening));
    }

    /** Only the log order tells the keys that a snapshot saw from the others. */
    static boolean takesSweeps(ApplyChanges flow) {
        return flow.mode() == ApplyChanges.Mode.MERGE && flow.sequenceBy().isEmpty();
    }

    @Override
    public boolean translate(Change change, Batch run) {
        if (change.operation() == Operation.TRUNCATE
                && (isSeed || flow.sequenceBy().isEmpty())) {
            // It has no columns, and may come before any message that has.
            Sequence sequence = isSeed
                    ? Sequence.LOWEST
                    : Sequencer.inLog(change.position(), change.commitMicros(), labelled, scratch);
            add(
                    Event.ofEveryKey(Role.TRUNCATE, sequence, evolution.current(), flow, change.record()),
                    change,
                    false,
                    run);
            return true;
        }
        EventMaker maker = makers.of(change.shape());
        Event event = maker.make(change);
        boolean mayMove = maker.mayMove(change);
        if (event == null) {
            Event departure = mayMove ? departure(maker, change, maker.keyOf(change)) : null;
            if (departure != null) {
                depart(departure, change, run);
            }
            screening.putAside(run);
            return false;
        }
        Event departure =
                mayMove && event.operation() == Operation.UPSERT ? departure(maker, change, event.key()) : null;
        boolean isOwn = own.expect(event);
        if (departure != null) {
            Event heir = maker.asHeir(change, event);
            if (heir != null && own.writerOf(heir) != own.writerOf(departure)) {
                // Both refuse it, so that the old row is still there for one writer to move.
                throw new Unusable(
                        "it changes the key of a row without sending all its values again, and the two keys have different writers; apply it with `writers: 1`, and on Postgres set REPLICA IDENTITY FULL");
            }
            depart(heir == null ? departure : departure.as(Role.HANDOVER), change, run);
            event = heir != null ? heir : mayCollide(maker, event) ? event.as(Role.ENTRANT) : event;
        }
        if (!event.entry().unset().isEmpty() && !maker.layout().definition().partial()) {
            evolution.expectPartialEvents();
        }
        if (isOwn) {
            add(event, change, departure != null, run);
        }
        return event.operation() != Operation.UPSERT || !event.entry().isDelete();
    }

    private void depart(Event departure, Change change, Batch run) {
        if (own.has(departure)) {
            add(departure, change, true, run);
        }
    }

    private void add(Event event, Change change, boolean moved, Batch run) {
        boolean numbered = flow.mode() == ApplyChanges.Mode.SNAPSHOT;
        if (event.role() == Role.TRUNCATE) {
            if (numbered) {
                throw new Unusable("it is a truncate, and a snapshot has only rows");
            }
            if (change.record().isReplayed() && event.entry().sequence().isByArrival()) {
                throw new Unusable("it is a truncate without a log position, and would now remove newer rows");
            }
        }
        run.add(
                (numbered ? event.inAttempt(Role.NUMBERED_ROW, snapshots.attempt()) : event)
                        .saving(screening.rejections().saveIfKept(change, moved)),
                change.commitMicros());
    }

    /** The delete of the old key, if the update has left it. */
    private @Nullable Event departure(EventMaker maker, Change update, byte @Nullable [] newKey) {
        Change old = requireNonNull(update.oldRow()).get();
        EventMaker ofOld = makers.of(old.shape());
        byte[] oldKey = ofOld.keyBefore(old, newKey, update.movesKey());
        if (oldKey == null && flow.source().format() == Format.CAPTURED) {
            throw new Unusable("it does not show whether its row had another key "
                    + ofOld.layout().definition().keys()
                    + " before; use the source table's own key, or on Postgres REPLICA IDENTITY FULL");
        }
        if (oldKey == null || Arrays.equals(oldKey, newKey) || ofOld.isErased(old)) {
            return null;
        }
        return new Event(
                oldKey,
                Entry.delete(maker.sequenceOf(update)),
                Operation.DELETE,
                Role.DEPARTURE,
                ofOld.layout(),
                flow,
                update.record());
    }

    private boolean mayCollide(EventMaker maker, Event update) {
        return inExactOrder
                && maker.keyCanChangeInAnUpdate()
                && update.role() == Role.PLAIN
                && !update.entry().isDelete();
    }

    @Override
    public void translate(Sweep sweep, Batch run) {
        if (flow.mode() == ApplyChanges.Mode.SNAPSHOT) {
            run.add(
                    Event.ofEveryKey(
                            Role.SNAPSHOT_END,
                            Sequencer.ofSnapshot(sweep.snapshot(), scratch).withFine(snapshots.attempt()),
                            evolution.current(),
                            flow,
                            sweep.record()),
                    sweep.commitMicros());
            return;
        }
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
