package dev.silt.bench.database;

import dev.silt.bench.measure.Child;
import dev.silt.bench.measure.Linux;
import dev.silt.bench.measure.LogWatcher;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.report.Result;
import dev.silt.bench.report.Target;
import dev.silt.bench.report.Units;
import dev.silt.bench.workload.Referee;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Many small tables in one Silt process with the embedded broker: their snapshots, then changes to all of them. */
public final class ManyTables {
    private static final Target TARGET = new Target(0, 3_000_000_000L);
    private static final int MAX_ROWS = 10_000;
    private static final int CHANGES_PER_SECOND = 1_000;
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(500);
    private static final int SAMPLES_PER_MESSAGE = 20;

    private final DatabasePlan plan;
    private final DatabasePipeline pipeline;
    private final Referee referee;
    private final List<String> names;
    private final int rows;
    private long samples;
    private long peakOpenFiles;
    private int peakThreads;

    public ManyTables(DatabasePlan plan, DatabasePipeline pipeline, Referee referee) {
        this.plan = plan;
        this.pipeline = pipeline;
        this.referee = referee;
        this.names = IntStream.range(0, plan.tables())
                .mapToObj(number -> "orders_" + number)
                .toList();
        this.rows = Math.min(MAX_ROWS, plan.rows());
    }

    public void run() throws Exception {
        Result result;
        try (var orders = new OrderTables(names, rows, plan.seed())) {
            pipeline.write(orders.database(), "public.*", "{}", "http: {port: 0}");
            result = measure(orders);
        }
        Progress.say("tables: %s; %s", result.detail(), Units.describe(result.usage()));
        String work = "%s tables of %s rows: snapshot, then %s changes/s for %d s"
                .formatted(
                        Units.count(names.size()),
                        Units.count(rows),
                        Units.count(CHANGES_PER_SECOND),
                        plan.tablesWindow().toSeconds());
        referee.report()
                .add(
                        work,
                        TARGET,
                        result,
                        null,
                        referee.verdict("verify finds no difference", tables -> pipeline.differences()));
    }

    private Result measure(OrderTables orders) throws Exception {
        List<LogWatcher> logs = new ArrayList<>();
        for (String name : names) {
            logs.add(new LogWatcher(pipeline.table(name), System::nanoTime));
        }
        try (var silt = new Child(pipeline.command("run"), pipeline.table(names.get(0)), pipeline.output())) {
            awaitKey(silt, logs, rows - 1);
            Duration snapshot = silt.age();
            Progress.say("tables: all snapshots are readable after %s", Units.seconds(snapshot));
            long changes = change(orders, silt, logs);
            orders.insertEverywhere(rows);
            Duration lastChange = silt.age();
            awaitKey(silt, logs, rows);
            String detail =
                    "the snapshots; all current %s after the last of %s changes; at most %s open files and %d threads"
                            .formatted(
                                    Units.seconds(silt.age().minus(lastChange)),
                                    Units.count(changes + names.size()),
                                    Units.count(peakOpenFiles),
                                    peakThreads);
            return new Result(snapshot, silt.stop(), detail);
        }
    }

    private long change(OrderTables orders, Child silt, List<LogWatcher> logs) throws Exception {
        Duration start = silt.age();
        long changes = 0;
        while (silt.age().minus(start).compareTo(plan.tablesWindow()) < 0) {
            silt.program().requireRunning();
            orders.update(OrderTables.UPDATES_PER_TRANSACTION);
            changes += OrderTables.UPDATES_PER_TRANSACTION;
            if (sample(silt)) {
                Progress.say("tables: %,d changes made", changes);
            }
            // Reading the logs as they grow keeps that work out of the wait at the end.
            for (LogWatcher log : logs) {
                log.poll();
            }
            Duration due = start.plusMillis(changes * 1000 / CHANGES_PER_SECOND);
            TimeUnit.NANOSECONDS.sleep(due.minus(silt.age()).toNanos());
        }
        return changes;
    }

    /** A table gets its rows in order, so its highest key comes last. */
    private void awaitKey(Child silt, List<LogWatcher> logs, int key) throws Exception {
        Deque<LogWatcher> behind = new ArrayDeque<>(logs);
        silt.program().await("key " + key + " in every table", () -> {
            while (!behind.isEmpty() && behind.element().hasReached(key)) {
                behind.remove();
            }
            if (sample(silt)) {
                Progress.say("tables: waiting for %s", names.get(names.size() - Math.max(1, behind.size())));
            }
            return behind.isEmpty();
        });
    }

    /** Counts threads and files when that is due, and tells whether a line of progress is due too. */
    private boolean sample(Child silt) throws IOException {
        if (silt.age().dividedBy(SAMPLE_INTERVAL) < samples) {
            return false;
        }
        long pid = silt.program().process().pid();
        peakOpenFiles = Math.max(peakOpenFiles, Linux.openFiles(pid));
        peakThreads = Math.max(peakThreads, Linux.threads(pid));
        return ++samples % SAMPLES_PER_MESSAGE == 0;
    }
}
