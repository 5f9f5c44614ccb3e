package dev.silt.service.run;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.Applier;
import dev.silt.apply.CommitReport;
import dev.silt.apply.OpenMode;
import dev.silt.apply.TableApplier;
import dev.silt.core.error.UserError;
import dev.silt.service.Failures;
import dev.silt.service.metrics.TableGauges;
import dev.silt.service.status.Notice;
import dev.silt.service.status.NoticeBoard;
import dev.silt.service.status.TableState;
import dev.silt.spec.model.Origin;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one table going, whatever happens to the others. It holds no thread while the table runs.
 *
 * <pre>
 * STARTING -> RUNNING -> STOPPED      the source is read, or the run ends
 *     |         |------> FAILED       a user's mistake, or any failure of a single update; RESUMED starts it again,
 *     |         |                     as does a new feed
 *     |         '------> RETRYING     opened again after a wait
 *     '-> FAILED or RETRYING
 * </pre>
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome arrives at ended().
final class TableSupervisor implements TableGauges {
    private static final Logger LOG = LoggerFactory.getLogger(TableSupervisor.class);
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    /** What the tables of a run share. {@code onSettled} hears of each table that stops or fails. */
    record Shared(
            Applier applier,
            ScheduledExecutorService threads,
            NoticeBoard.Author notices,
            FailureLog failures,
            boolean retries,
            Runnable onSettled) {}

    private final String name;
    private final @Nullable Origin origin;
    private final Shared shared;
    private final Backoff backoff = new Backoff();
    private final List<Consumer<CommitReport>> listeners = new CopyOnWriteArrayList<>();

    private volatile boolean stopping;
    private volatile OpenMode mode;
    private volatile TableState state = TableState.NEW;
    private volatile @Nullable TableApplier writer;
    private @Nullable Feed feed;
    private boolean hasNewerFeed;
    private @Nullable String lastError;

    TableSupervisor(String name, @Nullable Origin origin, OpenMode mode, Shared shared) {
        this.name = name;
        this.origin = origin;
        this.mode = mode;
        this.shared = shared;
    }

    void onCommit(Consumer<CommitReport> listener) {
        listeners.add(listener);
    }

    /**
     * Completes once the table is subscribed to its sources, or has failed to open. A table that is active goes on, and
     * takes the feed up should it fail: the news that mends a failure may overtake it.
     */
    synchronized CompletableFuture<Void> start(Feed newest) {
        feed = newest;
        hasNewerFeed = true;
        return state.isActive() ? DONE : open();
    }

    synchronized void resume() {
        if (feed != null && !state.isActive()) {
            open();
        }
    }

    /** Fails a table that is not being fed. */
    synchronized void refuse(UserError why) {
        if (!state.isActive()) {
            hasNewerFeed = false;
            ended(why);
        }
    }

    /** Commits what is in hand. */
    synchronized void stop() {
        stopping = true;
        if (state == TableState.RETRYING) {
            enter(TableState.STOPPED);
        } else if (state == TableState.RUNNING) {
            requireNonNull(writer).interrupt();
        }
    }

    private synchronized CompletableFuture<Void> open() {
        Feed current = requireNonNull(feed);
        hasNewerFeed = false;
        enter(stopping ? TableState.STOPPED : TableState.STARTING);
        if (stopping) {
            return DONE;
        }
        return CompletableFuture.runAsync(() -> run(current), shared.threads()).exceptionally(this::ended);
    }

    private void run(Feed current) {
        if (stopping) {
            ended(null);
            return;
        }
        TableApplier opened = shared.applier().open(current.table(), mode, this::committed);
        try {
            (admit(opened) ? current.deliverTo(opened) : DONE).whenComplete((nothing, failure) -> opened.finish());
        } catch (RuntimeException failure) {
            opened.sink(current.table().flows().get(0).name()).fail(failure);
        }
        opened.stopped().handleAsync((nothing, failure) -> ended(failure), shared.threads());
    }

    private synchronized boolean admit(TableApplier opened) {
        writer = opened;
        mode = OpenMode.CONTINUE;
        enter(TableState.RUNNING);
        return !stopping;
    }

    private void committed(CommitReport report) {
        backoff.reset();
        listeners.forEach(listener -> listener.accept(report));
    }

    private synchronized @Nullable Void ended(@Nullable Throwable failure) {
        if (failure == null) {
            enter(TableState.STOPPED);
            return null;
        }
        Throwable cause = Failures.causeOf(failure);
        boolean needsUser = cause instanceof UserError;
        if (needsUser && hasNewerFeed && !stopping) {
            open();
            return null;
        }
        lastError = needsUser ? cause.getMessage() : cause.toString();
        if (!needsUser) {
            LOG.error("Table {} failed", name, cause);
        }
        if (needsUser || stopping || !shared.retries()) {
            shared.failures().report(cause, name + " failed: " + lastError);
            enter(TableState.FAILED);
        } else {
            Duration wait = backoff.next();
            shared.failures()
                    .report(cause, name + " is opened again in " + wait.toSeconds() + " s, after: " + lastError);
            enter(TableState.RETRYING);
            shared.threads().schedule(this::open, wait.toMillis(), TimeUnit.MILLISECONDS);
        }
        return null;
    }

    private void enter(TableState next) {
        shared.notices()
                .post(
                        name,
                        new Notice(
                                next, next == TableState.STOPPED && writer != null ? lag() : null, lastError, origin));
        state = next;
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
        TableApplier current = writer;
        return current == null ? 0 : current.backlog();
    }
}
