package dev.silt.service.run;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.Applier;
import dev.silt.apply.CommitReport;
import dev.silt.apply.OpenMode;
import dev.silt.apply.TableApplier;
import dev.silt.core.error.UserError;
import dev.silt.ingest.kafka.SourceReader;
import dev.silt.service.Console;
import dev.silt.service.Failures;
import dev.silt.service.metrics.TableGauges;
import dev.silt.service.status.Notice;
import dev.silt.service.status.NoticeBoard;
import dev.silt.service.status.TableState;
import dev.silt.spec.model.Table;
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
 *     |         |------> FAILED       a user's mistake, or any failure of a single update; RESUMED starts it again
 *     |         '------> RETRYING     opened again after a wait
 *     '-> FAILED or RETRYING
 * </pre>
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome arrives at ended().
final class TableSupervisor implements TableGauges {
    private static final Logger LOG = LoggerFactory.getLogger(TableSupervisor.class);

    /** What the tables of a run share. {@code onSettled} hears of each table that stops or fails. */
    record Shared(
            Applier applier,
            SourceReader reader,
            ScheduledExecutorService threads,
            NoticeBoard.Author notices,
            Console console,
            boolean retries,
            Runnable onSettled) {}

    private final Opening opening;
    private final Table table;
    private final Shared shared;
    private final Backoff backoff = new Backoff();
    private final List<Consumer<CommitReport>> listeners = new CopyOnWriteArrayList<>();
    private volatile OpenMode mode;
    private volatile TableState state = TableState.STARTING;
    private volatile @Nullable TableApplier writer;
    private @Nullable String lastError;
    private boolean stopping;

    TableSupervisor(Opening opening, Shared shared) {
        this.opening = opening;
        this.table = opening.table();
        this.mode = opening.mode();
        this.shared = shared;
    }

    void onCommit(Consumer<CommitReport> listener) {
        listeners.add(listener);
    }

    /** Completes once the table is subscribed to its sources, or has failed to open. */
    synchronized CompletableFuture<Void> start() {
        enter(stopping ? TableState.STOPPED : TableState.STARTING);
        if (stopping) {
            return CompletableFuture.completedFuture(null);
        }
        return CompletableFuture.supplyAsync(
                        () -> shared.applier().open(table, mode, this::committed), shared.threads())
                .thenAccept(this::feed)
                .exceptionally(this::ended);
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

    private synchronized void feed(TableApplier opened) {
        writer = opened;
        mode = OpenMode.CONTINUE;
        enter(TableState.RUNNING);
        CompletableFuture<?>[] deliveries = table.flows().stream()
                .filter(flow -> !stopping)
                .map(flow -> shared.reader().subscribe(flow.source(), opening.startOf(flow), opened.sink(flow.name())))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(deliveries).whenComplete((nothing, failure) -> opened.finish());
        opened.stopped().handleAsync((nothing, failure) -> ended(failure), shared.threads());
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
        lastError = needsUser ? cause.getMessage() : cause.toString();
        if (!needsUser) {
            LOG.error("Table {} failed", table.name(), cause);
        }
        if (needsUser || stopping || !shared.retries()) {
            shared.console().progress(table.name() + " failed: " + lastError);
            enter(TableState.FAILED);
        } else {
            Duration wait = backoff.next();
            shared.console()
                    .progress(table.name() + " is opened again in " + wait.toSeconds() + " s, after: " + lastError);
            enter(TableState.RETRYING);
            shared.threads().schedule(this::start, wait.toMillis(), TimeUnit.MILLISECONDS);
        }
        return null;
    }

    private void enter(TableState next) {
        shared.notices()
                .post(
                        table.name(),
                        new Notice(next, next == TableState.STOPPED && writer != null ? lag() : null, lastError));
        state = next;
        if (!next.isActive()) {
            shared.onSettled().run();
        }
    }

    @Override
    public String name() {
        return table.name();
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
