package dev.silt.bench.report;

import static dev.silt.bench.report.MarkdownTable.NONE;

import dev.silt.bench.measure.Usage;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The table of work that Silt does alone, at one size and then at a larger one. */
public final class GrowthReport {
    public static final int FACTOR = 10;

    private static final List<String> HEADINGS = List.of(
            "Work", "Size", "Time", "CPU", "CPU each", "CPU each further", "Input", "Memory", "CPU growth", "Check");

    private record Sample(long size, Duration cpu) {}

    private final MarkdownTable table;
    private final Map<String, Sample> smaller = new HashMap<>();
    private boolean allPassed = true;

    public GrowthReport(PrintStream out) {
        this.table = new MarkdownTable(out, HEADINGS);
    }

    public boolean allPassed() {
        return allPassed;
    }

    /** Gives the words for the column of checks. */
    public String verdict(String passed, List<String> problems) {
        allPassed &= problems.isEmpty();
        return problems.isEmpty() ? passed : Report.FAILED + String.join("; ", problems);
    }

    /**
     * Adds a row, which is compared with an earlier one of the same work.
     *
     * @param size the rows or changes, or zero for work that has no size
     * @param bytes those of the input, or zero where they say nothing
     */
    public void add(String work, long size, long bytes, Usage usage, String check) {
        Duration cpu = usage.cpu();
        Sample earlier = smaller.put(work, new Sample(size, cpu));
        table.add(List.of(
                work,
                size == 0 ? NONE : Units.count(size),
                Units.seconds(usage.elapsed()),
                Units.seconds(cpu),
                size == 0 ? NONE : Units.microsEach(cpu, size),
                earlier == null ? NONE : Units.microsEach(cpu.minus(earlier.cpu()), size - earlier.size()),
                bytes == 0
                        ? NONE
                        : String.format(
                                Locale.ROOT,
                                "%.1f MB/s",
                                bytes * 1e3 / usage.elapsed().toNanos()),
                Units.gigabytes(usage.peakResidentBytes()),
                earlier == null
                        ? NONE
                        : Units.factor((double) cpu.toNanos() / earlier.cpu().toNanos()),
                check));
    }
}
