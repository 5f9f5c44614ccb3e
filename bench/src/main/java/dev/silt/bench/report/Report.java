package dev.silt.bench.report;

import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The Markdown table, printed a row at a time so that a long run shows what it has. */
public final class Report {
    private static final long MEMORY_LIMIT_BYTES = 2_000_000_000L;
    private static final String NONE = "-";
    private static final List<String> HEADINGS = List.of(
            "Work",
            "Silt",
            "Peer",
            "Ratio",
            "Target",
            "Silt memory (under 2 GB)",
            "Peer memory",
            "Silt CPU",
            "Peer CPU",
            "Check");

    private final PrintStream out;

    public Report(PrintStream out, String setting) {
        this.out = out;
        out.println(setting);
        out.println();
        printRow(HEADINGS);
        printRow(Collections.nCopies(HEADINGS.size(), "---"));
    }

    /** Adds a row. A side that did not run is null, and a target of zero means that there is none. */
    public void add(String work, int target, @Nullable Result silt, @Nullable Result peer, String check) {
        String ratioCell = NONE;
        String targetCell = target == 0 ? NONE : target + "x";
        if (silt != null && peer != null) {
            double ratio = (double) peer.time().toNanos() / silt.time().toNanos();
            // Rounded down, so that a miss never reads as the target.
            ratioCell = Math.floor(ratio * 10) / 10 + "x";
            if (target != 0) {
                targetCell += ratio >= target ? ", met" : ", missed";
            }
        }
        printRow(List.of(
                work,
                cell(silt, Report::time),
                cell(peer, Report::time),
                ratioCell,
                targetCell,
                cell(
                        silt,
                        result -> memory(result)
                                + (result.usage().peakResidentBytes() < MEMORY_LIMIT_BYTES ? "" : ", missed")),
                cell(peer, Report::memory),
                cell(silt, Report::cpu),
                cell(peer, Report::cpu),
                check));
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

    private static String cpu(Result result) {
        return Units.seconds(result.usage().cpu());
    }

    private void printRow(List<String> cells) {
        out.println("| " + String.join(" | ", cells) + " |");
    }
}
