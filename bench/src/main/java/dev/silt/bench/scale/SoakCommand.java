package dev.silt.bench.scale;

import static java.util.Objects.requireNonNull;

import dev.silt.bench.Trial;
import dev.silt.bench.measure.Linux;
import dev.silt.bench.measure.Program;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.report.Units;
import dev.silt.capture.Servers;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of {@code bin/bench soak}. */
@Command(
        name = "soak",
        description = "Scatters updates over a table, and tells whether Silt's costs level off.",
        sortOptions = false,
        showDefaultValues = true)
public final class SoakCommand extends Trial {
    private static final int SAMPLES = 30;
    /** The default of twelve hours would not run out in a soak. */
    private static final String RETENTIONS =
            "{delta.logRetentionDuration: interval 5 minutes, delta.deletedFileRetentionDuration: interval 5 minutes}";

    private static final List<String> FIGURES = List.of(
            "Resident memory, MB",
            "Data files of the table",
            "Log, MB",
            "Commit time, ms",
            "Read time, ms",
            "Files in the folder");

    @Option(names = "--minutes", description = "How long the updates last.")
    int minutes = 30;

    @Option(names = "--rows", description = "The table's rows.")
    int rows = 2_000_000;

    @Option(names = "--rate", description = "Updates a second.")
    int rate = 5_000;

    private double commitSeconds;
    private double commits;

    @Override
    protected void validate() {
        requireWithin("--minutes", minutes, 1, 10_000);
        requireWithin("--rows", rows, 1, 100_000_000);
        requireWithin("--rate", rate, Trickle.SENDS_PER_SECOND, 1_000_000);
    }

    @Override
    protected boolean passes(String silt, Path directory) throws Exception {
        int port = Servers.freePort();
        List<Series> figures = FIGURES.stream()
                .map(name -> new Series(name, new ArrayList<>()))
                .toList();
        try (var scatter = new Scatter(silt, directory, seed, rows, 1, RETENTIONS);
                Program run = scatter.run("silt", List.of("PORT=" + port))) {
            var log = new LogTail(scatter.table());
            scatter.send(rows);
            run.await("the rows", () -> log.changes() >= rows);
            // The reader's own start is not the table's cost.
            scatter.readsAsSent();
            commitMillis(port);
            try (var trickle = new Trickle(scatter, rate)) {
                long start = System.nanoTime();
                for (int sample = 1; sample <= SAMPLES; sample++) {
                    long due = start + TimeUnit.MINUTES.toNanos(minutes) * sample / SAMPLES;
                    run.await("the next sample", () -> log.changes() > 0 && System.nanoTime() - due >= 0);
                    trickle.requireRunning();
                    List<Double> values = sample(scatter, log, run, port);
                    for (int figure = 0; figure < values.size(); figure++) {
                        figures.get(figure).samples().add(values.get(figure));
                    }
                    Progress.say(
                            "%s",
                            values.stream()
                                    .map(value -> String.format(Locale.ROOT, "%.1f", value))
                                    .toList());
                }
            }
            run.await("the last updates", () -> log.changes() >= scatter.sent());
            return report(figures, scatter.readsAsSent());
        }
    }

    private List<Double> sample(Scatter scatter, LogTail log, Program run, int port) throws IOException {
        double commitMillis = commitMillis(port);
        long start = System.nanoTime();
        scatter.readsAsSent();
        double readMillis = (System.nanoTime() - start) / 1e6;
        // Unlike a walk, these pass over a file that clean-up deletes meanwhile.
        File[] logFiles =
                requireNonNull(scatter.table().resolve("_delta_log").toFile().listFiles());
        return List.of(
                Linux.residentBytes(run.process().pid()) / 1e6,
                (double) log.files(),
                Stream.of(logFiles).mapToLong(File::length).sum() / 1e6,
                commitMillis,
                readMillis,
                (double) requireNonNull(scatter.table().toFile().list()).length);
    }

    /** The mean since the last call. */
    private double commitMillis(int port) throws IOException {
        String metrics = IOUtils.toString(URI.create("http://127.0.0.1:" + port + "/metrics"), StandardCharsets.UTF_8);
        double seconds = metric(metrics, "silt_commit_seconds_sum");
        double count = metric(metrics, "silt_commit_seconds_count");
        double mean = 1000 * (seconds - commitSeconds) / Math.max(1, count - commits);
        commitSeconds = seconds;
        commits = count;
        return mean;
    }

    private static double metric(String metrics, String name) {
        return metrics.lines()
                .filter(line -> line.startsWith(name))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    private boolean report(List<Series> figures, boolean isRight) {
        System.out.printf(
                "%s rows, %s updates a second, %d minutes.%n%n", Units.count(rows), Units.count(rate), minutes);
        System.out.println(
                "| Mean of | First third | Second third | Last third | Levels off |\n|---|---:|---:|---:|---|");
        figures.forEach(figure -> System.out.println(figure.describe()));
        System.out.println("\nVacuum spares files for an hour, so the files in the folder are not judged.");
        System.out.println(isRight ? "The table holds all that was sent." : "The table DIFFERS from what was sent.");
        return isRight && figures.subList(0, figures.size() - 1).stream().allMatch(Series::levelsOff);
    }
}
