package dev.silt.bench.report;

import static dev.silt.bench.report.MarkdownTable.NONE;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The table that sets Silt beside its peers. */
public final class Report {
    /** How the verdict of a failed check starts. */
    public static final String FAILED = "FAILED: ";

    private static final List<String> HEADINGS = List.of(
            "Work", "Silt", "Peer", "Ratio", "Target", "Silt memory", "Peer memory", "Silt CPU", "Peer CPU", "Check");

    private final MarkdownTable table;

    public Report(PrintStream out, String setting) {
        out.println(setting);
        out.println();
        this.table = new MarkdownTable(out, HEADINGS);
    }

    /** Adds a row. A side that did not run is null. */
    public void add(String work, Target target, @Nullable Result silt, @Nullable Result peer, String check) {
        String ratioCell = NONE;
        String targetCell = target.ratio() == 0 ? NONE : Units.factor(target.ratio());
        if (silt != null && peer != null) {
            double ratio = (double) peer.time().toNanos() / silt.time().toNanos();
            ratioCell = Units.factor(ratio);
            if (target.ratio() != 0) {
                targetCell += ratio >= target.ratio() ? ", met" : ", missed";
            }
        }
        table.add(List.of(
                work,
                cell(silt, Report::time),
                cell(peer, Report::time),
                ratioCell,
                targetCell,
                cell(silt, result -> memory(result, target.memoryBytes())),
                cell(peer, Report::memory),
                cell(silt, Report::cpu),
                cell(peer, Report::cpu),
                check));
    }

    /** Adds a row for what a feature adds to Silt's own time, which must stay under the limit. */
    public void addCost(String work, int limitPercent, Result with, Result without, String check) {
        double percent = 100.0 * with.time().toNanos() / without.time().toNanos() - 100;
        table.add(List.of(
                work,
                "%s (%s without)".formatted(Units.seconds(with.time()), Units.seconds(without.time())),
                NONE,
                String.format(Locale.ROOT, "%+.1f%%", percent),
                "under +%d%%, %s".formatted(limitPercent, percent < limitPercent ? "met" : "missed"),
                memory(with),
                NONE,
                "%s (%s without)".formatted(cpu(with), cpu(without)),
                NONE,
                check));
    }

    /** Adds a row for work that is not timed. */
    public void addUntimed(String work, String events, String check) {
        addSparse(List.of(work, events), check);
    }

    /** Adds a row for how many times as long another engine takes on Silt's table as on the best one. */
    public void addReaderCost(String work, double limit, Duration silts, Duration best) {
        double factor = (double) silts.toNanos() / best.toNanos();
        addSparse(
                List.of(
                        work,
                        Units.seconds(silts),
                        Units.seconds(best),
                        Units.factor(factor) + " as long",
                        "within %s, %s".formatted(Units.factor(limit), factor <= limit ? "met" : "missed")),
                NONE);
    }

    private void addSparse(List<String> first, String check) {
        List<String> cells = new ArrayList<>(first);
        cells.addAll(Collections.nCopies(HEADINGS.size() - cells.size() - 1, NONE));
        cells.add(check);
        table.add(cells);
    }

    private static String cell(@Nullable Result result, Function<Result, String> text) {
        return result == null ? NONE : text.apply(result);
    }

    private static String time(Result result) {
        return Units.seconds(result.time()) + " (" + result.detail() + ")";
    }

    private static String memory(Result result) {
        return Units.gigabytes(result.usage().peakResidentBytes());
    }

    private static String memory(Result result, long limit) {
        String verdict = result.usage().peakResidentBytes() < limit ? "met" : "missed";
        return "%s (limit %s, %s)".formatted(memory(result), Units.gigabytes(limit), verdict);
    }

    private static String cpu(Result result) {
        return Units.seconds(result.usage().cpu());
    }
}
