package dev.silt.service.run;

import dev.silt.apply.Applier;
import dev.silt.apply.flow.FlowCheck;
import dev.silt.core.error.UserError;
import dev.silt.ingest.kafka.KafkaCluster;
import dev.silt.ingest.kafka.SourceReader;
import dev.silt.service.Console;
import dev.silt.service.kafka.KafkaAccess;
import dev.silt.service.metrics.Monitoring;
import dev.silt.service.status.NoticeBoard;
import dev.silt.service.status.TableState;
import dev.silt.spec.model.InvalidPipeline;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Problem;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** One run of a pipeline, from the checks that can refuse it to its last commit. */
@SuppressWarnings("FutureReturnValueIgnored") // Tables report through their state.
public final class PipelineRun {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final int TICKS_PER_REPORT = 5;
    /** Tables that open within this time share their first fetch; a slower one holds nobody up. */
    private static final Duration OPENING_GRACE = Duration.ofSeconds(5);

    private final Pipeline pipeline;
    private final RunPlan plan;
    private final Console console;
    private final NoticeBoard board;
    private final CompletableFuture<Void> stopRequest;
    private final Semaphore wakeUps = new Semaphore(0);

    public PipelineRun(Pipeline pipeline, RunPlan plan, Console console, CompletableFuture<Void> stopRequest) {
        this.pipeline = pipeline;
        this.plan = plan;
        this.console = console;
        this.stopRequest = stopRequest;
        this.board = new NoticeBoard(pipeline);
    }

    /** Blocks until every table has stopped or failed, and returns the names of those that failed. */
    public List<String> execute() throws InterruptedException {
        // Loading the expression compiler takes about as long as reaching Kafka.
        CompletableFuture<List<Problem>> problems = CompletableFuture.supplyAsync(
                () -> plan.tables().stream()
                        .flatMap(table -> FlowCheck.check(table).stream())
                        .toList(),
                task -> new Thread(task, "silt-check").start());
        try (KafkaAccess kafka = new KafkaAccess(pipeline, console);
                KafkaCluster cluster = KafkaCluster.connect(kafka.open(), pipeline.kafka())) {
            if (!problems.join().isEmpty()) {
                throw new InvalidPipeline(problems.join());
            }
            List<Opening> openings = plan.tables().stream()
                    .map(table -> Opening.plan(table, plan, pipeline.storage(), cluster))
                    .toList();
            return supervise(openings, kafka, cluster);
        }
    }

    private List<String> supervise(List<Opening> openings, KafkaAccess kafka, KafkaCluster cluster)
            throws InterruptedException {
        ScheduledExecutorService threads = Executors.newScheduledThreadPool(
                Math.max(4, Runtime.getRuntime().availableProcessors()));
        try (NoticeBoard.Author notices = board.join();
                Applier applier = new Applier(pipeline.storage(), pipeline.stateDir(), Clock.systemUTC());
                SourceReader reader =
                        cluster.reader(plan.once() ? SourceReader.Mode.ONCE : SourceReader.Mode.CONTINUOUS)) {
            var shared = new TableSupervisor.Shared(
                    applier, reader, threads, notices, console, !plan.once(), wakeUps::release);
            List<TableSupervisor> tables = openings.stream()
                    .map(opening -> new TableSupervisor(opening, shared))
                    .toList();
            try (Monitoring monitoring = plan.once() ? null : new Monitoring(pipeline.http(), tables)) {
                if (monitoring != null) {
                    tables.forEach(table -> table.onCommit(monitoring.meter(table)));
                    console.progress("Metrics are at " + monitoring.address() + "/metrics");
                }
                drive(tables, reader, kafka, notices);
            }
            return tables.stream()
                    .filter(table -> table.state() == TableState.FAILED)
                    .map(TableSupervisor::name)
                    .toList();
        } finally {
            threads.shutdownNow();
        }
    }

    private void drive(List<TableSupervisor> tables, SourceReader reader, KafkaAccess kafka, NoticeBoard.Author notices)
            throws InterruptedException {
        List<Progress> progress = new ArrayList<>();
        for (TableSupervisor table : tables) {
            Progress ofTable = new Progress(table);
            table.onCommit(ofTable);
            progress.add(ofTable);
        }
        // A run that is stopped before it begins must not empty the tables that it was to rebuild.
        if (stopRequest.isDone()) {
            return;
        }
        stopRequest.thenRun(wakeUps::release);
        CompletableFuture<Void> opened = CompletableFuture.allOf(
                tables.stream().map(TableSupervisor::start).toArray(CompletableFuture<?>[]::new));
        CompletableFuture.anyOf(opened, stopRequest)
                .completeOnTimeout(null, OPENING_GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        reader.start();

        long ticks = 0;
        boolean stopping = false;
        while (tables.stream().anyMatch(table -> table.state().isActive())) {
            if (stopRequest.isDone() && !stopping) {
                stopping = true;
                console.progress("Stopping: committing what is in hand");
                tables.forEach(TableSupervisor::stop);
            }
            if (!wakeUps.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                if (++ticks % TICKS_PER_REPORT == 0) {
                    progress.forEach(table -> table.news().ifPresent(console::progress));
                }
                if (!stopping) {
                    tend(tables, kafka, notices);
                }
            }
        }
        progress.forEach(table -> console.progress(table.summary()));
    }

    /** Follows up on what other processes have done. */
    private void tend(List<TableSupervisor> tables, KafkaAccess kafka, NoticeBoard.Author notices) {
        try {
            notices.restoreIfDeleted();
            kafka.keepBrokerAlive();
            for (TableSupervisor table : tables) {
                if (table.state() == TableState.FAILED
                        && board.read(table.name())
                                .filter(notice -> notice.state() == TableState.RESUMED)
                                .isPresent()) {
                    table.start();
                }
            }
        } catch (UserError | UncheckedIOException passing) {
            console.progress(String.valueOf(passing.getMessage()));
        }
    }
}
