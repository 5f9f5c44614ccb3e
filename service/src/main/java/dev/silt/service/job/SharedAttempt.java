package dev.silt.service.job;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.store.Progress;
import dev.silt.apply.store.RouteBroken;
import dev.silt.apply.store.Sharing;
import dev.silt.apply.write.OpenMode;
import dev.silt.core.change.Cursor;
import dev.silt.core.concurrent.Daemons;
import dev.silt.ingest.kafka.KeyRouter;
import dev.silt.service.Failures;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Table;
import dev.silt.table.log.LogTail;
import dev.silt.table.log.Share;
import dev.silt.table.log.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this process in its table's sharing, on a thread of its own. The table's log is all that the processes agree
 * through: any of them may begin a sharing, and so ends the one before.
 *
 * <pre>
 * looking ──the log has a sound sharing, or this process begins one──▶ serving ──taken over, or the route is broken──▶ looking
 * </pre>
 */
final class SharedAttempt implements Job.Attempt {
    private static final Logger LOG = LoggerFactory.getLogger(SharedAttempt.class);
    private static final Duration STEP = Duration.ofMillis(200);
    private static final int STEPS_PER_LOOK = 5;
    private static final int STEPS_PER_SURVEY = 10;
    private static final int STEPS_PER_TIDYING = 1500;

    private final SharedJob job;
    private final SharedRoute route;
    private final Job.Listener listener;
    private final SharingSearch search;
    private final LogTail log;
    private final CountDownLatch stop = new CountDownLatch(1);
    private @Nullable Long mustRead;
    private volatile long backlog;
    private volatile @Nullable Snapshot seen;

    SharedAttempt(SharedJob job, SharedRoute route, OpenMode mode, Job.Listener listener) {
        this.job = job;
        this.route = route;
        search = new SharingSearch(route, mode);
        this.listener = listener;
        log = new LogTail(route.routing().folder());
    }

    @Override
    public CompletableFuture<Void> start() {
        ExecutorService thread = Daemons.executor("silt-shared");
        CompletableFuture<Void> ended = CompletableFuture.runAsync(this::run, thread);
        thread.shutdown();
        return ended;
    }

    private void run() {
        for (Optional<Sharing> next = find(); next.isPresent(); next = find()) {
            Sharing sharing = next.get();
            try {
                serve(sharing);
            } catch (RouteBroken failure) {
                // One that this process has laid itself would only break again, unless the topics have changed.
                if (search.hasBegun(sharing)
                        && isInForce(sharing)
                        && route.ask(() -> route.isCurrent(sharing)).orElse(false)) {
                    requireSources();
                    throw failure.reason();
                }
                LOG.info("Table {} needs a new route: {}", job.table().name(), failure.getMessage());
                search.giveUp(sharing);
            }
        }
    }

    /** Empty once it is to stop. */
    private Optional<Sharing> find() {
        search.restart();
        do {
            Optional<Sharing> sound =
                    search.consider(look(), job.hold().writers().contains(0));
            if (sound.isPresent() && stop.getCount() > 0) {
                return sound;
            }
        } while (pause(STEPS_PER_LOOK));
        return Optional.empty();
    }

    private void serve(Sharing sharing) {
        Table table = job.table();
        try (KeyRouter router = route.startRouter(sharing, () -> look().orElseThrow(), job.stateDir());
                SharedWriters writers = new SharedWriters(
                        table, sharing, job.applier(), job.kafka().reader(), listener::committed)) {
            long step = 0;
            do {
                if (step % STEPS_PER_LOOK == 0 && !isInForce(sharing)) {
                    return;
                }
                writers.follow(job.hold());
                router.failure().ifPresent(cause -> {
                    throw new RouteBroken(cause);
                });
                if (step % STEPS_PER_SURVEY == 0) {
                    survey(sharing);
                }
                if (step % STEPS_PER_TIDYING == 0) {
                    tidy(sharing, writers.shares());
                }
                // A former router that is slow to close may have its topics made again, so this is repeated, ever less
                // often.
                if (step % STEPS_PER_SURVEY == 0 && Long.bitCount(step / STEPS_PER_SURVEY) <= 1) {
                    route.sweepBefore(sharing);
                }
                step++;
            } while (pause(1));
        }
    }

    private boolean isInForce(Sharing sharing) {
        return look().flatMap(Sharing::inForce).equals(Optional.of(sharing));
    }

    private void survey(Sharing sharing) {
        if (!route.ask(() -> route.isCurrent(sharing)).orElse(true)) {
            throw new RouteBroken(new IllegalStateException("its topics or their partitions have changed"));
        }
        Progress progress = progress();
        List<ApplyChanges> flows = route.routing().flows();
        route.ask(() -> flows.stream()
                        .mapToLong(flow -> route.routes().backlog(flow.topics(), progress.cursorsOf(flow.name())))
                        .sum())
                .ifPresent(unread -> {
                    backlog = unread;
                    long read = flows.stream()
                            .flatMap(flow -> progress.cursorsOf(flow.name()).stream())
                            .mapToLong(Cursor::nextOffset)
                            .sum();
                    long goal = Objects.requireNonNullElse(mustRead, read + unread);
                    mustRead = read >= goal ? Long.MAX_VALUE : goal;
                    if (read >= goal) {
                        listener.caughtUp();
                    }
                });
    }

    /** A source that has lost what the table needs says so better than the router does. */
    private void requireSources() {
        Progress progress = progress();
        route.routing().flows().forEach(flow -> route.ask(() -> route.startsOf(flow, progress.cursorsOf(flow.name()))));
    }

    private void tidy(Sharing sharing, List<Share> running) {
        Snapshot table = requireNonNull(seen);
        route.routes()
                .trim(running.stream()
                        .flatMap(share -> Progress.of(table, share).orElseThrow().cursorsOf(Sharing.ROUTED).stream())
                        .filter(cursor -> cursor.topic().equals(sharing.route().topic()))
                        .toList());
        job.applier().deleteClosedIndexes(job.table().name());
    }

    private Progress progress() {
        return Progress.of(requireNonNull(seen)).orElseThrow();
    }

    private Optional<Snapshot> look() {
        Optional<Snapshot> table = log.latest();
        table.ifPresent(found -> seen = found);
        return table;
    }

    /** Returns whether to go on. */
    private boolean pause(int steps) {
        try {
            return !stop.await(STEP.toMillis() * steps, TimeUnit.MILLISECONDS);
        } catch (InterruptedException interruption) {
            throw Failures.interrupted(interruption);
        }
    }

    @Override
    public void interrupt() {
        stop.countDown();
    }

    @Override
    public long backlog() {
        return backlog;
    }

    @Override
    public Instant upToDateAt() {
        return Instant.MAX;
    }

    @Override
    public Optional<Snapshot> snapshot() {
        return Optional.ofNullable(seen);
    }
}
