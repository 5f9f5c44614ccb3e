package dev.silt.apply.flow;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.batch.Batch;
import dev.silt.apply.batch.Event;
import dev.silt.apply.batch.Inbox;
import dev.silt.apply.batch.Rejection;
import dev.silt.apply.codec.ByteWriter;
import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Evolution;
import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Change;
import dev.silt.core.change.ChangeSink;
import dev.silt.core.change.Cursor;
import dev.silt.core.change.Operation;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.Sweep;
import dev.silt.core.change.UndecodableRow;
import dev.silt.core.error.UserError;
import dev.silt.core.expression.EvaluationError;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Problem;
import dev.silt.spec.model.Table;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One flow, on its source's thread: turns changes into events and hands each whole run to the table's inbox. */
public final class FlowSink implements ChangeSink {
    private static final Logger LOG = LoggerFactory.getLogger(FlowSink.class);
    private static final int MOST_CACHED_SHAPES = 64;

    private final Table table;
    private final ApplyChanges flow;
    private final Evolution evolution;
    private final Inbox inbox;
    private final Supplier<List<Cursor>> committed;
    private final IdentityHashMap<RowShape, FlowPlan> plans = new IdentityHashMap<>();
    private final ByteWriter scratch = new ByteWriter();
    private @Nullable RowShape shape;
    private @Nullable EventMaker maker;
    private Batch run = new Batch();
    private boolean stopped;

    public FlowSink(
            Table table, ApplyChanges flow, Evolution evolution, Inbox inbox, Supplier<List<Cursor>> committed) {
        this.table = table;
        this.flow = flow;
        this.evolution = evolution;
        this.inbox = inbox;
        this.committed = committed;
    }

    /** Gives the table its columns before any message, where the pipeline declares them. */
    public static void admitDeclared(Table table, ApplyChanges flow, Evolution evolution) {
        StructType declared = flow.source().schema();
        if (declared != null && !flow.keys().isEmpty()) {
            Definition.FlowMemory memory =
                    evolution.current().definition().flows().get(flow.name());
            FlowPlan plan = plan(
                    table, flow, new RowShape(declared, memory == null ? List.of() : memory.keyColumns()), evolution);
            if (plan.whyUnusable().isEmpty()) {
                evolution.admit(plan.offer());
            }
        }
    }

    private static FlowPlan plan(Table table, ApplyChanges flow, RowShape shape, Evolution evolution) {
        FlowPlan plan = new FlowPlan(table, flow, shape, evolution.current());
        if (!plan.problems().isEmpty()) {
            throw new UserError(
                    plan.problems().stream().map(Problem::toString).collect(Collectors.joining("\n")),
                    flow.source().schema() == null
                            ? "If later messages have the column, declare the source's `schema`."
                            : "Correct the pipeline file.");
        }
        return plan;
    }

    @Override
    public List<Cursor> committed() {
        return committed.get();
    }

    @Override
    public Optional<RowShape> knownShape() {
        Definition.FlowMemory memory = evolution.current().definition().flows().get(flow.name());
        if (memory == null || memory.schema() == null) {
            return Optional.empty();
        }
        return Optional.of(new RowShape((StructType) DataType.fromJson(memory.schema()), memory.keyColumns()));
    }

    @Override
    public int room() {
        return inbox.room();
    }

    @Override
    public void accept(Change change) {
        if (stopped) {
            return;
        }
        try {
            Event event = toEvent(change);
            Supplier<Change> oldRow = change.oldRow();
            if (oldRow != null
                    && event.operation() == Operation.UPSERT
                    && (change.movesKey() || requireNonNull(maker).keyCanChangeInAnUpdate())) {
                Change old = oldRow.get();
                Event departure = makerFor(old.shape()).departure(old, event, change.unchanged() != null);
                if (departure != null) {
                    run.add(departure, change.commitMicros());
                }
            }
            run.add(event, change.commitMicros());
        } catch (Unusable | EvaluationError | UndecodableRow bad) {
            reject(new BadRecord(change.record(), String.valueOf(bad.getMessage())));
        } catch (UserError mistake) {
            fail(new UserError("At " + change.record().place(), String.valueOf(mistake.getMessage())));
        } catch (RuntimeException unexpected) {
            fail(unexpected);
        }
    }

    private Event toEvent(Change change) {

        if (change.operation() == Operation.TRUNCATE && flow.sequenceBy().isEmpty()) {
            // It has no columns, and may come before any message that has.
            return Event.truncate(
                    Sequencer.inLog(change, table.history().scdType() == 2, scratch),
                    evolution.current(),
                    flow,
                    change.record());
        }
        EventMaker current = makerFor(change.shape());
        Event event = current.make(change);
        if (!event.entry().unset().isEmpty() && !current.layout().definition().partial()) {
            evolution.expectPartialEvents();
        }
        return event;
    }

    @SuppressWarnings("ReferenceEquality") // A source keeps one shape object for as long as its columns stay the same.
    private EventMaker makerFor(RowShape next) {
        EventMaker current = maker;
        return current != null && next == shape && current.layout() == evolution.current() ? current : bind(next);
    }

    private EventMaker bind(RowShape next) {
        if (plans.size() > MOST_CACHED_SHAPES) {
            plans.clear();
        }
        FlowPlan plan = plans.computeIfAbsent(next, unplanned -> plan(table, flow, next, evolution));
        plan.whyUnusable().ifPresent(reason -> {
            throw new Unusable(reason);
        });
        if (maker == null && !plan.unseenNames().isEmpty()) {
            LOG.warn("Flow {} names {}, which its source has not shown so far", flow.name(), plan.unseenNames());
        }
        EventMaker bound = new EventMaker(flow, plan, evolution.admit(plan.offer()));
        maker = bound;
        shape = next;
        return bound;
    }

    @Override
    public void declare(RowShape declared) {
        try {
            if (!stopped) {
                makerFor(declared);
            }
        } catch (RuntimeException failure) {
            fail(failure);
        }
    }

    @Override
    public void sweep(Sweep sweep) {
        accept(new Change(
                new RowShape(new StructType(), List.of()),
                InternalRow.empty(),
                Operation.TRUNCATE,
                true,
                sweep.snapshot(),
                sweep.commitMicros(),
                null,
                null,
                sweep.record()));
    }

    @Override
    public void reject(BadRecord bad) {
        try {
            if (!stopped) {
                run.add(Rejection.of(flow, bad));
            }
        } catch (UserError stop) {
            fail(stop);
        }
    }

    @Override
    public void advance(Cursor cursor, long backlog) {
        if (!stopped) {
            inbox.receive(flow.name(), run, cursor, backlog);
        }
        run = new Batch();
    }

    @Override
    public void begin(List<Cursor> cursors, long backlog) {
        inbox.begin(flow.name(), cursors, backlog);
    }

    @Override
    public void fail(RuntimeException cause) {
        stopped = true;
        inbox.close(cause);
    }

    @Override
    public boolean isOpen() {
        return inbox.isOpen();
    }
}
