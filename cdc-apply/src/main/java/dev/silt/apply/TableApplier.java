package dev.silt.apply;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.batch.Batch;
import dev.silt.apply.batch.Inbox;
import dev.silt.apply.batch.MemoryBudget;
import dev.silt.apply.batch.Milestone;
import dev.silt.apply.control.Exclusions;
import dev.silt.apply.flow.FlowSink;
import dev.silt.apply.route.RoutedSink;
import dev.silt.apply.write.TableWriter;
import dev.silt.core.change.ChangeSink;
import dev.silt.core.change.Cursor;
import dev.silt.core.change.RunningSink;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Table;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One running table. It has no thread of its own: when it has work, it takes a turn on a shared one.
 *
 * <pre>
 * open ──finish, or a flow fails──▶ draining ──last batch committed──▶ stopped
 *   └──────────────────a commit fails───────────────────────────────────▲
 * </pre>
 */
public final class TableApplier {
    private static final long CHORE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final TableWriter writer;
    private final Executor threads;
    private final Inbox inbox;
    private final Map<String, FlowSink> sinks = new HashMap<>();
    private final AtomicBoolean running = new AtomicBoolean();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final Set<CompletableFuture<Void>> flushes = ConcurrentHashMap.newKeySet();
    private volatile boolean hurried;
    private volatile long lastTurnNanos = System.nanoTime() - CHORE_NANOS;

    TableApplier(Table table, Exclusions exclusions, TableWriter writer, MemoryBudget memory, Executor threads) {
        this.writer = writer;
        this.threads = threads;
        this.inbox = new Inbox(table.batchLimits(), memory, this::wake);
        for (ApplyChanges flow : table.flows()) {
            sinks.put(
                    flow.name(),
                    new FlowSink(
                            table,
                            writer.share(),
                            flow,
                            exclusions,
                            writer.evolution(),
                            inbox,
                            () -> writer.progress().cursorsOf(flow.name()),
                            this::flush,
                            writer.nextVersion()));
        }
    }

    public RunningSink sink(String flow) {
        return requireNonNull(sinks.get(flow), flow);
    }

    /** For the writer of a share, which takes its partition of the routed topic in place of the flows' sources. */
    public ChangeSink routedSink(TableFolder folder) {
        return new RoutedSink(
                writer.share(), folder, sinks, inbox, () -> writer.snapshot().orElseThrow());
    }

    @SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"}) // A future equals only itself.
    private CompletableFuture<Void> flush() {
        CompletableFuture<Void> flushed = new CompletableFuture<>();
        flushes.add(flushed);
        inbox.flush().thenRun(() -> flushed.complete(null));
        if (stopped.isDone()) {
            failFlushes();
        }
        return flushed.whenComplete((done, failure) -> flushes.remove(flushed));
    }

    private void failFlushes() {
        Throwable cause = stopped.handle((done, failure) -> failure).join();
        flushes.forEach(flush -> flush.completeExceptionally(
                cause != null ? cause : new CancellationException("The table has stopped")));
    }

    /** Whether a commit has recorded the end of this seed flow, whose source is then not needed again. */
    public boolean isSeeded(String flow) {
        return writer.progress().loaded().seeded().contains(flow);
    }

    /**
     * Records, with the next commit, that this seed flow's sink has been given all of its source. It does nothing once the
     * table is stopping.
     */
    public void markSeeded(String flow) {
        inbox.receive(new Milestone(flow, Milestone.Kind.SEEDED));
    }

    /** Commits what is in hand, and stops without waiting for compaction. */
    public void interrupt() {
        hurried = true;
        inbox.close(null);
    }

    /** Commits what is in hand, does the upkeep that is due, and stops. */
    public CompletableFuture<Void> finish() {
        inbox.close(null);
        return stopped;
    }

    /** Completes when the table has let go of its files; exceptionally if it failed. */
    public CompletableFuture<Void> stopped() {
        return stopped;
    }

    /** Offsets that its sources hold and that it has not read. */
    public long backlog() {
        return inbox.backlog();
    }

    /** Where a flow stands after messages that hold nothing for the table, which are not worth a commit. */
    public List<Cursor> passedOver(String flow) {
        return inbox.passedOver(flow);
    }

    /** The last version that it has seen. */
    public Optional<Snapshot> snapshot() {
        return writer.snapshot();
    }

    void tick() {
        if (inbox.isDue() || !inbox.isOpen() || System.nanoTime() - lastTurnNanos >= CHORE_NANOS) {
            wake();
        }
    }

    private void wake() {
        if (running.compareAndSet(false, true)) {
            threads.execute(this::takeTurn);
        }
    }

    private void takeTurn() {
        try {
            inbox.takeIfDue().ifPresentOrElse(this::write, writer::refresh);
            if (inbox.isDrained()) {
                writer.declare();
                if (!hurried) {
                    writer.completeUpkeep();
                }
                stop(inbox.failure().orElse(null));
                return;
            }
            writer.maintain();
        } catch (Throwable failure) { // Errors too, or the table would hang unseen.
            stop(failure);
            return;
        }
        lastTurnNanos = System.nanoTime();
        running.set(false);
        tick();
    }

    private void write(Batch batch) {
        long rewrittenBytes = 0;
        try {
            rewrittenBytes = writer.write(batch);
        } finally {
            inbox.release(batch, rewrittenBytes, writer.othersTurns());
        }
        batch.committed().complete(null);
    }

    private void stop(@Nullable Throwable failure) {
        inbox.discard(null);
        try {
            writer.close();
        } finally {
            if (failure == null) {
                stopped.complete(null);
            } else {
                stopped.completeExceptionally(failure);
            }
            failFlushes();
        }
    }
}
