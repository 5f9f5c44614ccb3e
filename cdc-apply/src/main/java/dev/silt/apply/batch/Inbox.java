package dev.silt.apply.batch;

import dev.silt.core.change.Cursor;
import dev.silt.spec.model.BatchLimits;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Where a table's next batch fills while the last one is written. Sources and the writer meet only here. */
public final class Inbox {
    /** How long a batch without changes waits, although it would move cursors. */
    public static final long IDLE_MILLIS = Duration.ofMinutes(5).toMillis();

    private final MemoryBudget memory;
    private final int maxRows;
    private final Pace pace;
    private final Runnable onDue;
    private final Map<String, Long> backlogs = new HashMap<>();
    private final Set<String> flowsInAFile = new HashSet<>();

    private Batch open = new Batch();
    private CompletableFuture<Void> lastTaken = CompletableFuture.completedFuture(null);
    private boolean flushing;
    private boolean lostRuns;
    private long firstMillis;
    private boolean hasNewPartition;
    private volatile boolean closed;
    private @Nullable RuntimeException failure;

    /** @param onDue called when a batch is ready before its time */
    public Inbox(BatchLimits limits, MemoryBudget memory, Runnable onDue) {
        this.memory = memory;
        this.maxRows = Objects.requireNonNullElse(limits.maxRows(), Integer.MAX_VALUE);
        this.pace = new Pace(limits.commitInterval());
        this.onDue = onDue;
    }

    public synchronized int room() {
        boolean full = memory.isSpent() || open.bytes() >= memory.batchLimit();
        return (closed || full) ? 0 : Math.max(0, maxRows - open.size());
    }

    public synchronized void receive(String flow, Batch run, long backlog) {
        if (closed) {
            lostRuns = true;
            return;
        }
        if (open.isBlank() || (!open.hasNews() && run.hasNews())) {
            firstMillis = now();
        }
        long before = open.bytes();
        open.append(run);
        memory.take(open.bytes() - before);
        backlogs.put(flow, backlog);

        if (isDue()) {
            onDue.run();
        }
    }

    /** While a flow is in the middle of a file, batches last as long as in catch-up, so that most files commit whole. */
    public synchronized void setInFile(String flow, boolean inFile) {
        if (inFile) {
            flowsInAFile.add(flow);
        } else {
            flowsInAFile.remove(flow);
        }
    }

    /** Where a flow starts may depend on the moment, so that is committed without waiting for a change. */
    public synchronized void begin(String flow, List<Cursor> cursors, long backlog) {
        hasNewPartition = true;
        Batch run = new Batch();
        cursors.forEach(cursor -> run.reach(flow, cursor));
        receive(flow, run, backlog);
    }

    /** Takes a milestone that follows every run received so far. */
    public synchronized void receive(Milestone milestone) {
        if (!closed) {
            firstMillis = open.isBlank() ? now() : firstMillis;
            open.add(milestone);
        }
    }

    /** Makes what it holds due. The result completes when all runs so far are committed, and never if one is not. */
    public synchronized CompletableFuture<Void> flush() {
        if (lostRuns || failure != null) {
            return new CompletableFuture<>();
        }
        if (open.isBlank()) {
            return lastTaken;
        }
        flushing = true;
        onDue.run();
        return open.committed();
    }

    public synchronized boolean isDue() {
        if (open.isBlank()) {
            return false;
        }
        if (closed || flushing || (open.size() > 0 && room() == 0)) {
            return true;
        }
        return (open.hasNews() || hasNewPartition)
                ? pace.isDue(now(), firstMillis, open.size(), flowsInAFile.isEmpty() ? backlog() : Long.MAX_VALUE)
                : now() - firstMillis >= IDLE_MILLIS;
    }

    /** The caller passes the batch to {@link #release} when it is done with it. */
    public synchronized Optional<Batch> takeIfDue() {
        if (!isDue()) {
            return Optional.empty();
        }
        Batch taken = open;
        open = new Batch();
        lastTaken = taken.committed();
        flushing = false;
        hasNewPartition = false;
        pace.started(now());
        return Optional.of(taken);
    }

    public synchronized void release(Batch batch, long rewrittenBytes, Duration othersTurns) {
        memory.release(batch.bytes());
        pace.paid(rewrittenBytes);
        pace.giveWay(now(), othersTurns);
    }

    /** Takes no more runs. What it holds becomes due. */
    public synchronized void close(@Nullable RuntimeException cause) {
        if (!closed) {
            closed = true;
            failure = cause;
            onDue.run();
        }
    }

    /** Closes, and drops what it holds. */
    public synchronized void discard(@Nullable RuntimeException cause) {
        close(cause);
        lostRuns |= !open.isBlank();
        memory.release(open.bytes());
        open = new Batch();
    }

    public boolean isOpen() {
        return !closed;
    }

    public synchronized boolean isDrained() {
        return closed && open.isBlank();
    }

    public synchronized Optional<RuntimeException> failure() {
        return Optional.ofNullable(failure);
    }

    /** Offsets that the sources still hold for this table. */
    public synchronized long backlog() {
        long total = 0;
        for (long backlog : backlogs.values()) {
            total += backlog;
        }
        return total;
    }

    /** How far a flow has read, if that brought nothing for the table and nothing else awaits a commit. */
    public synchronized List<Cursor> passedOver(String flow) {
        return open.hasNews() || !lastTaken.isDone()
                ? List.of()
                : List.copyOf(open.cursors().getOrDefault(flow, Map.of()).values());
    }

    /** What a flow last said of its backlog, if it has said anything. */
    public synchronized OptionalLong backlogOf(String flow) {
        Long backlog = backlogs.get(flow);
        return backlog == null ? OptionalLong.empty() : OptionalLong.of(backlog);
    }

    private static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
