package dev.silt.service.run;

import dev.silt.apply.Applier;
import dev.silt.apply.flow.FlowCheck;
import dev.silt.core.error.UserError;
import dev.silt.ingest.kafka.KafkaCluster;
import dev.silt.ingest.kafka.SourceReader;
import dev.silt.service.Console;
import dev.silt.service.catalog.NameClaims;
import dev.silt.service.kafka.KafkaAccess;
import dev.silt.service.metrics.Monitoring;
import dev.silt.service.status.NoticeBoard;
import dev.silt.service.status.TableState;
import dev.silt.spec.model.InvalidPipeline;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Problem;
import dev.silt.spec.model.Table;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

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
    private final Mailbox mailbox = new Mailbox();

    public PipelineRun(Pipeline pipeline, RunPlan plan, Console console, CompletableFuture<Void> stopRequest) {
        this.pipeline = pipeline;
        this.plan = plan;
        this.console = console;
        this.stopRequest = stopRequest;
        this.board = new NoticeBoard(pipeline);
    }

    /** Blocks until every table has stopped or failed and no more can come, and returns the names of those that failed. */
    public List<String> execute() throws InterruptedException {
        // Loading the expression compiler takes about as long as reaching Kafka.
        CompletableFuture<List<Problem>> problems = CompletableFuture.supplyAsync(
                () -> Stream.concat(
                                plan.tables().stream(),
                                plan.replications().stream().flatMap(replication -> replication.samples().stream()))
                        .flatMap(table -> FlowCheck.check(table).stream())
                        .toList(),
                task -> new Thread(task, "silt-check").start());
        try (KafkaAccess kafka = new KafkaAccess(pipeline, console);
                KafkaCluster cluster = KafkaCluster.connect(kafka.open(), pipeline.kafka())) {
            if (!problems.join().isEmpty()) {
                throw new InvalidPipeline(problems.join());
            }
            Map<String, Opening> rebuilds = new HashMap<>();
            plan.rebuilt()
                    .forEach(table -> rebuilds.put(
                            table.name(), Opening.rebuild(table, plan.force(), pipeline.storage(), cluster)));
            return supervise(rebuilds, kafka, cluster);
        }
    }

    private List<String> supervise(Map<String, Opening> rebuilds, KafkaAccess kafka, KafkaCluster cluster)
            throws InterruptedException {
        ScheduledExecutorService threads = Executors.newScheduledThreadPool(
                Math.max(4, Runtime.getRuntime().availableProcessors()));
        FailureLog failures = new FailureLog(console);
        NameClaims claims = new NameClaims(pipeline);
        // Tables stop before the reader, whose closing would look to them like the end of a seed.
        try (NoticeBoard.Author notices = board.join();
                Applier applier = new Applier(pipeline.storage(), pipeline.stateDir(), Clock.systemUTC());
                SourceReader reader =
                        cluster.reader(plan.once() ? SourceReader.Mode.ONCE : SourceReader.Mode.CONTINUOUS);
                Monitoring monitoring = plan.once() ? null : new Monitoring(pipeline.http());
                Roster roster = new Roster(
                        new TableSupervisor.Shared(applier, threads, notices, failures, !plan.once(), mailbox::wakeUp),
                        rebuilds,
                        monitoring);
                Replicators replicators = new Replicators(
                        new Replicas.Shared(pipeline, plan, roster, claims, reader, mailbox, failures, console))) {
            // A run that is stopped before it begins must not empty the tables that it was to rebuild.
            if (!stopRequest.isDone()) {
                stopRequest.thenRun(mailbox::wakeUp);
                notices.withdrawOld((name, origin) -> origin == null
                        ? NoticeBoard.isLabel(name)
                                && plan.tables().size() == pipeline.tables().size()
                        : plan.takes(origin));
                CompletableFuture<Void> opened = startDeclared(roster, claims, reader);
                replicators.start(cluster, monitoring);
                if (monitoring != null) {
                    console.progress("Metrics are at " + monitoring.start() + "/metrics");
                }
                CompletableFuture.anyOf(opened, stopRequest)
                        .completeOnTimeout(null, OPENING_GRACE.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
                reader.start();
                drive(roster, replicators, () -> tend(roster, kafka, notices));
            }
            return roster.failed().stream().map(TableSupervisor::name).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    /** Tables that the run leaves out claim their names too. */
    private CompletableFuture<Void> startDeclared(Roster roster, NameClaims claims, SourceReader reader) {
        List<CompletableFuture<Void>> opened = new ArrayList<>();
        for (Table table : pipeline.tables()) {
            Optional<UserError> clash = claims.claim(table);
            if (plan.tables().contains(table)) {
                clash.ifPresentOrElse(
                        why -> roster.table("tables." + table.name(), null).refuse(why),
                        () -> opened.add(roster.table(table.name(), null)
                                .start(new TopicFeed(table, roster.openingOf(table.name()), reader))));
            }
        }
        return CompletableFuture.allOf(opened.toArray(CompletableFuture<?>[]::new));
    }

    private void drive(Roster roster, Replicators replicators, Runnable chores) throws InterruptedException {
        long ticks = 0;
        long tickNanos = System.nanoTime() + TICK.toNanos();
        while (!stopRequest.isDone() && (roster.isActive() || replicators.isExpecting() || !mailbox.isEmpty())) {
            mailbox.runNext(tickNanos - System.nanoTime());
            if (System.nanoTime() - tickNanos >= 0) {
                if (++ticks % TICKS_PER_REPORT == 0) {
                    replicators.news().forEach(console::progress);
                    roster.progress().news().forEach(console::progress);
                }
                if (mailbox.isEmpty()) {
                    replicators.tick();
                }
                chores.run();
                tickNanos = System.nanoTime() + TICK.toNanos();
            }
        }
        if (stopRequest.isDone()) {
            console.progress("Stopping: committing what is in hand");
            replicators.close();
            roster.close();
            while (roster.isActive()) {
                mailbox.skipNext();
            }
        }
        roster.progress().summary().forEach(console::progress);
    }

    /** Follows up on what other processes have done. */
    private void tend(Roster roster, KafkaAccess kafka, NoticeBoard.Author notices) {
        try {
            notices.restoreIfDeleted();
            kafka.keepBrokerAlive();
            roster.failed().stream()
                    .filter(table -> board.read(table.name())
                            .filter(notice -> notice.state() == TableState.RESUMED)
                            .isPresent())
                    .forEach(TableSupervisor::resume);
        } catch (UserError | UncheckedIOException passing) {
            console.progress(String.valueOf(passing.getMessage()));
        }
    }
}
