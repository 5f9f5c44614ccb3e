package dev.silt.bench.scale;

import dev.silt.bench.Trial;
import dev.silt.bench.measure.Program;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.report.Units;
import dev.silt.bench.scale.LogTail.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of {@code bin/bench scale-out}. */
@Command(
        name = "scale-out",
        description =
                "Shares one table among apply processes: how soon a killed one's work moves, and what a second adds.",
        sortOptions = false,
        showDefaultValues = true)
public final class ScaleOutCommand extends Trial {
    private static final int WRITERS = 6;
    private static final int PROCESSES = 3;
    private static final int TRICKLE_ROWS = 100_000;
    private static final int TRICKLE_RATE = 1_000;
    private static final Duration SETTLED = Duration.ofSeconds(20);
    private static final Duration MOST_FAILOVER = Duration.ofSeconds(30);
    private static final double LEAST_SPEED_UP = 1.5;

    enum Part {
        FAILOVER,
        BACKLOG
    }

    @Option(names = "--only", paramLabel = "failover|backlog", description = "Run one part.")
    @Nullable
    Part only;

    @Option(names = "--rows", description = "The keys of the backlog.")
    int rows = 2_000_000;

    @Option(names = "--changes", description = "The changes of the backlog, of which the first make the rows.")
    int changes = 12_000_000;

    @Override
    protected void validate() {
        requireWithin("--rows", rows, 1, 100_000_000);
        requireWithin("--changes", changes, rows, 1_000_000_000);
    }

    @Override
    protected boolean passes(String silt, Path directory) throws Exception {
        boolean moves = only == Part.BACKLOG || failover(silt, Files.createDirectory(directory.resolve("failover")));
        boolean gains = only == Part.FAILOVER || backlog(silt, Files.createDirectory(directory.resolve("backlog")));
        return moves && gains;
    }

    private boolean failover(String silt, Path directory) throws Exception {
        List<Program> processes = new ArrayList<>();
        try (var scatter = new Scatter(silt, directory, seed, TRICKLE_ROWS, WRITERS, "{}")) {
            var log = new LogTail(scatter.table());
            scatter.send(TRICKLE_ROWS);
            for (int number = 0; number < PROCESSES; number++) {
                processes.add(scatter.run("apply-" + number, List.of(), "--role", "apply"));
            }
            Program survivor = processes.get(1);
            long killed;
            int version;
            try (var trickle = new Trickle(scatter, TRICKLE_RATE)) {
                survivor.await("the writers to settle", () -> haveSettled(log.entries()));
                processes.get(0).requireRunning();
                killed = System.currentTimeMillis();
                processes.get(0).kill();
                version = log.entries().size();
                survivor.await(
                        "every writer to commit",
                        () -> resumptions(since(log, version)).size() == WRITERS);
                trickle.requireRunning();
            }
            survivor.await("the last changes", () -> log.changes() >= scatter.sent());
            long moved = since(log, version).stream()
                    .filter(Entry::claims)
                    .map(Entry::writer)
                    .distinct()
                    .count();
            Duration pause = Duration.ofMillis(
                    Collections.max(resumptions(since(log, version)).values()) - killed);
            System.out.printf(
                    "One of %d processes was killed. %d of %d writers moved, and the last committed changes %s after the kill.%n",
                    PROCESSES, moved, WRITERS, Units.seconds(pause));
            return isRight(scatter) && moved > 0 && pause.compareTo(MOST_FAILOVER) <= 0;
        } finally {
            processes.forEach(Program::close);
        }
    }

    /** Every writer commits, and none has moved for a while. */
    private static boolean haveSettled(List<Entry> entries) {
        long lastClaim = entries.stream()
                .filter(Entry::claims)
                .mapToLong(Entry::millis)
                .max()
                .orElse(Long.MAX_VALUE);
        return resumptions(entries).size() == WRITERS && System.currentTimeMillis() - lastClaim > SETTLED.toMillis();
    }

    /** When each writer first committed changes, after it was last taken up. */
    private static Map<Integer, Long> resumptions(List<Entry> entries) {
        Map<Integer, Long> times = new HashMap<>();
        for (Entry entry : entries) {
            if (entry.claims()) {
                times.remove(entry.writer());
            }
            if (entry.writer() >= 0 && entry.changes() > 0) {
                times.putIfAbsent(entry.writer(), entry.millis());
            }
        }
        return times;
    }

    /** A first run routes the backlog. Each measured one starts from a copy of the table as it was before that. */
    private boolean backlog(String silt, Path directory) throws Exception {
        try (var scatter = new Scatter(silt, directory, seed, rows, WRITERS, "{}")) {
            int first = Math.min(rows, TRICKLE_RATE);
            scatter.send(first);
            drain(scatter, "share", List.of(List.of()));
            Path copy = Files.createDirectory(directory.resolve("copy"));
            FileUtils.copyDirectory(scatter.table().toFile(), copy.toFile());
            Progress.say("routing the backlog");
            scatter.send(changes - first);
            Duration routing = drain(scatter, "route", List.of(List.of()));
            System.out.printf(
                    "One process on all cores routed and applied the backlog in %s, %s.%n",
                    Units.seconds(routing), Units.rate(routing, changes - first));
            int sharings = new LogTail(copy).sharings();
            List<Duration> times = new ArrayList<>();
            for (int count = 1; count <= 2; count++) {
                PathUtils.deleteDirectory(scatter.table());
                FileUtils.copyDirectory(copy.toFile(), scatter.table().toFile());
                Duration time = drain(
                        scatter,
                        "of-" + count,
                        IntStream.range(0, count)
                                .mapToObj(core -> List.of("taskset", "-c", String.valueOf(core)))
                                .toList());
                if (new LogTail(scatter.table()).sharings() != sharings) {
                    throw new IOException("The backlog was trimmed, and so routed again. Give fewer --changes.");
                }
                times.add(time);
                System.out.printf(
                        "Processes with a core each: %d. %s routed changes in %s, %s.%n",
                        count, Units.count(changes - first), Units.seconds(time), Units.rate(time, changes - first));
            }
            double speedUp = (double) times.get(0).toMillis() / times.get(1).toMillis();
            System.out.printf(Locale.ROOT, "Two reach %.2fx of one.%n", speedUp);
            return isRight(scatter) && speedUp >= LEAST_SPEED_UP;
        }
    }

    /** Gives the time from the first writer's claim to the last commit. */
    private static Duration drain(Scatter scatter, String name, List<List<String>> pins) throws Exception {
        var log = new LogTail(scatter.table());
        int version = log.entries().size();
        List<Program> processes = new ArrayList<>();
        try {
            for (List<String> pin : pins) {
                processes.add(scatter.run(name + "-" + processes.size(), pin, "--role", "apply"));
            }
            processes.get(0).await("the backlog", () -> log.changes() >= scatter.sent());
            List<Entry> entries = since(log, version);
            // A process that ends cleanly leaves its groups, and the next need not wait for its session to run out.
            processes.forEach(process -> process.process().destroy());
            for (Program process : processes) {
                process.awaitExit();
            }
            return Duration.ofMillis(
                    entries.get(entries.size() - 1).millis() - entries.get(0).millis());
        } finally {
            processes.forEach(Program::close);
        }
    }

    private static List<Entry> since(LogTail log, int version) throws IOException {
        List<Entry> entries = log.entries();
        return List.copyOf(entries.subList(version, entries.size()));
    }

    private static boolean isRight(Scatter scatter) {
        boolean isRight = scatter.readsAsSent();
        System.out.println(isRight ? "The table holds all that was sent." : "The table DIFFERS from what was sent.");
        return isRight;
    }
}
