package dev.silt.service.run;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.report.CommitReport;
import dev.silt.apply.write.OpenMode;
import dev.silt.core.error.TakenOver;
import dev.silt.core.error.UserError;
import dev.silt.service.Failures;
import dev.silt.service.flow.Skipped;
import dev.silt.service.job.Backoff;
import dev.silt.service.job.Job;
import dev.silt.service.metrics.TableGauges;
import dev.silt.service.status.TableState;
import dev.silt.spec.model.Table;
import dev.silt.table.log.Fenced;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one table or sink going, whatever happens to the others. It holds no thread while that runs.
 *
 * <pre>
 * STARTING -> RUNNING -> STOPPED      the source is read, or the run ends
 *     |         |<-----> DEGRADED     some of its flows have failed, and others go on
 *     |         |------> PAUSED       an operator or a command holds the table; it is opened again afterwards
 *     |         |------> FAILED       a user's mistake; `silt resume` starts it again, as does a new job
 *     |         |------> SKIPPED      an input has failed; it starts again when that does
 *     |         '------> RETRYING     opened again after a wait; a single update gives up after a few times
 *     '-> FAILED or RETRYING
 * </pre>
 *
 * <p>In a cluster any of these ends in STANDBY when the table is released or fenced, and a new supervisor takes it up again.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome arrives at ended().
final class TableSupervisor implements TableGauges {
    private static final int RETRIES_IN_ONE_UPDATE = 2;
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private final String name;
    private final Herald herald;
    private final Commons shared;
    private final Backoff backoff = new Backoff();
    private final Reports reports;
    private final List<TableSupervisor> parts = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;
    private volatile OpenMode mode;
    private volatile TableState state = TableState.NEW;
    private volatile Job.@Nullable Attempt attempt;
    private volatile @Nullable Job job;
    private boolean hasNewerJob;
    private TableRequest request = TableRequest.NONE;
    /** Whether it has been asked to open again since it last did. */
    private boolean outdated;

    private boolean pausing;
    private boolean released;
    private volatile boolean fenced;
    private int retries;
    private volatile @Nullable Throwable lastFailure;

    TableSupervisor(String name, OpenMode mode, Herald herald, Commons shared) {
        this.name = name;
        this.mode = mode;
        this.herald = herald;
        this.shared = shared;
        this.reports = new FlowReports();
        shared.dependencies().opening(name, herald.isSilent());
    }

    void onCommit(Consumer<CommitReport> listener) {
        reports.onCommit(listener);
    }

    void onPublish(LongConsumer listener) {
        reports.onPublish(listener);
    }

    @Nullable
    Throwable lastFailure() {
        Throwable failure = lastFailure;
        return failure == null ? null : herald.advised(failure);
    }

    /** Counts the lag of a hidden table as this one's. */
    void adopt(TableSupervisor hidden) {
        parts.add(hidden);
    }

    /**
     * Completes once the table is subscribed to its sources, or has failed to open. A table that is active goes on, and
     * takes the job up should it fail: the news that mends a failure may overtake it.
     */
    synchronized CompletableFuture<Void> start(Job newest) {
        job = newest;
        hasNewerJob = true;
        return state.isActive() ? DONE : open();
    }

    synchronized void resumeIfUnblocked() {
        if (state == TableState.SKIPPED
                && lastFailure instanceof Skipped skipped
                && !shared.dependencies().hasFailed(skipped.input())) {
            open();
        }
    }

    /** Fails a table that is not being fed. */
    synchronized void refuse(UserError why) {
        if (!state.isActive()) {
            hasNewerJob = false;
            ended(why);
        }
    }

    /** Does as operators ask, with its hidden tables. One that is opening is closed by a later call. */
    synchronized void follow(TableRequest asked) {
        parts.forEach(part -> part.follow(asked));
        // Commands take this table's notice for that of its hidden ones too.
        boolean awaitsParts = asked.isOrdered() && parts.stream().anyMatch(part -> part.state.isInUse());
        request = asked;
        outdated |= asked.reopens();
        lastFailure = asked.isErasing() && job != null ? null : lastFailure;
        if (!awaitsParts && !pausing && asked.closes(state, outdated)) {
            pausing = true;
            interrupt();
        } else if (!awaitsParts && asked.opens(state, outdated)) {
            reopen();
        }
        if (isSetAside()) {
            shared.dependencies().setAside(name);
        }
    }

    /** The page shows it until the next update, and it may quote a row that has been erased meanwhile. */
    synchronized void withholdFailure() {
        if (lastFailure != null) {
            lastFailure = new UserError(
                    "Its error is withheld since a `silt resume` or a `silt erase`", "The next update tries again.");
        }
    }

    /** One that was refused has no job until its source brings one. */
    private void reopen() {
        if (job != null) {
            open();
        } else {
            outdated = false;
            enter(request.isOrdered() ? TableState.PAUSED : TableState.FAILED);
        }
    }

    /** A single update goes on without a paused table. */
    synchronized boolean isSetAside() {
        return shared.once() && request.isPaused() && state == TableState.PAUSED;
    }

    /** Commits what is in hand. */
    synchronized void stop() {
        stopping = true;
        if (isSetAside()) {
            herald.leftOut();
        }
        if (state == TableState.RETRYING || state == TableState.PAUSED) {
            enter(TableState.STOPPED);
        } else if (state.isOpen()) {
            interrupt();
        }
    }

    /** Commits what is in hand, and leaves the table to another replica. */
    synchronized void release() {
        released = true;
        stopping = true;
        if (state.isOpen()) {
            interrupt();
        } else if (state != TableState.STARTING) {
            enter(TableState.STANDBY);
        }
    }

    /** Whether another replica has taken the table over. */
    boolean isFenced() {
        return fenced;
    }

    private boolean standsByAfter(@Nullable Throwable failure) {
        fenced |= shared.inCluster()
                && ExceptionUtils.getThrowableList(failure).stream()
                        .anyMatch(cause -> cause instanceof Fenced || cause instanceof TakenOver);
        return fenced || released;
    }

    String visibleName() {
        return herald.visibleName();
    }

    private void interrupt() {
        shared.threads().execute(requireNonNull(attempt)::interrupt);
    }

    @Override
    public long published() {
        return reports.publishedRows();
    }

    boolean isHidden() {
        return herald.isSilent();
    }

    private synchronized CompletableFuture<Void> open() {
        Job current = requireNonNull(job);
        hasNewerJob = false;
        outdated = false;
        if (standsByAfter(null)) {
            enter(TableState.STANDBY);
            return DONE;
        }
        if (stopping || request.keepsClosed()) {
            enter(stopping ? TableState.STOPPED : TableState.PAUSED);
            return DONE;
        }
        enter(TableState.STARTING);
        shared.dependencies().opening(name, isHidden());
        return CompletableFuture.runAsync(() -> run(current), shared.threads()).exceptionally(this::ended);
    }

    private synchronized void retry() {
        if (state == TableState.RETRYING) {
            open();
        }
    }

    private void run(Job current) {
        if (stopping) {
            ended(null);
            return;
        }
        Job.Attempt opened = current.open(mode, reports);
        if (!admit(opened)) {
            opened.interrupt();
        }
        opened.start().handleAsync((nothing, failure) -> ended(failure), shared.threads());
    }

    private synchronized boolean admit(Job.Attempt opened) {
        attempt = opened;
        mode = OpenMode.CONTINUE;
        enter(TableState.RUNNING);
        return !stopping;
    }

    private synchronized @Nullable Void ended(@Nullable Throwable failure) {
        if (standsByAfter(failure)) {
            enter(TableState.STANDBY);
            return null;
        }
        if (pausing && !stopping) {
            // A failure that lasts shows again at the next opening.
            pausing = false;
            enter(TableState.PAUSED);
            return null;
        }
        if (failure == null) {
            if (!stopping) {
                shared.dependencies().caughtUp(name);
            }
            enter(TableState.STOPPED);
            return null;
        }
        RuntimeException cause = Failures.uncheckedCauseOf(failure);
        boolean needsUser = cause instanceof UserError;
        if (needsUser && hasNewerJob && !stopping) {
            open();
            return null;
        }
        lastFailure = cause;
        if (needsUser || stopping || (shared.once() && ++retries > RETRIES_IN_ONE_UPDATE)) {
            herald.stopped(null, cause);
            shared.dependencies().failed(name, cause);
            enter(cause instanceof Skipped ? TableState.SKIPPED : TableState.FAILED);
        } else {
            Duration wait = backoff.next();
            herald.retrying(cause, wait);
            enter(TableState.RETRYING);
            shared.threads().schedule(this::retry, wait.toMillis(), TimeUnit.MILLISECONDS);
        }
        return null;
    }

    private void enter(TableState next) {
        herald.post(next, next == TableState.STOPPED && attempt != null ? lag() : null, lastFailure);
        state = shared.triggered() ? next.betweenUpdates() : next;
        if (!next.isActive()) {
            shared.onSettled().run();
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public TableState state() {
        return state;
    }

    @Override
    public long lag() {
        Job.Attempt current = attempt;
        return (current == null ? 0 : current.backlog())
                + parts.stream().mapToLong(TableSupervisor::lag).sum();
    }

    @Override
    public Workings workings() {
        Job current = job;
        Table definition = current == null ? null : current.definition().orElse(null);
        return new Workings(definition, current != null && definition == null, attempt, List.copyOf(parts));
    }

    private final class FlowReports extends Reports {
        FlowReports() {
            super(name, shared.dependencies(), backoff);
        }

        @Override
        public void flowFailed(String flow, Throwable cause) {
            synchronized (TableSupervisor.this) {
                if (standsByAfter(cause)) {
                    shared.onSettled().run();
                    return;
                }
                lastFailure = cause;
                herald.stopped(flow, cause);
                enter(TableState.DEGRADED);
            }
        }

        @Override
        public void recovered() {
            synchronized (TableSupervisor.this) {
                if (state == TableState.DEGRADED) {
                    enter(TableState.RUNNING);
                }
            }
        }
    }
}
