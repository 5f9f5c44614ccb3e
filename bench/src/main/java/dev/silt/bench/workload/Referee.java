package dev.silt.bench.workload;

import dev.silt.bench.contender.Contender;
import dev.silt.bench.contender.Replica;
import dev.silt.bench.contender.Silt;
import dev.silt.bench.contender.SparkPeer;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.report.Report;
import dev.silt.bench.report.Result;
import dev.silt.bench.report.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks what the contenders made and reports it. A disagreement fails the run, but only at its end. */
public final class Referee {
    private static final double SCAN_LIMIT = 1.5;
    private static final int COMMIT_COUNT_TOLERANCE = 3;

    private final Report report;
    private final @Nullable TableCheck tables;
    private boolean allAgree = true;

    /** Finds what is wrong with a workload's tables. */
    @FunctionalInterface
    public interface Check {
        List<String> problems(TableCheck tables) throws Exception;
    }

    public Referee(Report report, @Nullable TableCheck tables) {
        this.report = report;
        this.tables = tables;
    }

    public Report report() {
        return report;
    }

    public boolean allAgree() {
        return allAgree;
    }

    boolean checksTables() {
        return tables != null;
    }

    void judge(String work, Target target, Map<Replica, Result> results) throws Exception {
        judge(work, target, results, new ArrayList<>());
    }

    /** As {@link #judge}, for work whose comparison holds only if both sides cut it into as many batches. */
    void judgeBatches(String work, Target target, Map<Replica, Result> results) throws Exception {
        var commits = results.values().stream()
                .mapToInt(result -> result.usage().dataCommits())
                .summaryStatistics();
        List<String> problems = new ArrayList<>();
        if (commits.getMax() - commits.getMin() > COMMIT_COUNT_TOLERANCE) {
            problems.add("the numbers of data commits differ");
        }
        judge(work, target, results, problems);
    }

    /** Times a reader of the versions that lie between these two states of one table. */
    void judgeScans(Replica loaded, Replica changed) throws IOException {
        if (tables != null) {
            Scans scans = Scans.measure(tables, changed.table(), tables.versionOf(loaded.table()));
            report.addReaderCost(
                    "A full scan under those changes, against an optimized copy",
                    SCAN_LIMIT,
                    scans.asWritten(),
                    scans.optimized());
        }
    }

    private void judge(String work, Target target, Map<Replica, Result> results, List<String> problems)
            throws Exception {
        String passed = results.size() == 1 ? "equals the model" : "equal, and equal the model";
        String verdict = verdict(passed, problems, check -> check.disagreements(List.copyOf(results.keySet())));
        report.add(work, target, resultOf(Silt.class, results), resultOf(SparkPeer.class, results), verdict);
    }

    /** Runs the check unless checks are skipped, and gives the words for the report. */
    public String verdict(String passed, Check check) throws Exception {
        return verdict(passed, new ArrayList<>(), check);
    }

    private String verdict(String passed, List<String> problems, Check check) throws Exception {
        if (tables != null) {
            Progress.say("checking the tables");
            problems.addAll(check.problems(tables));
        }
        if (problems.isEmpty()) {
            return tables == null ? "skipped" : passed;
        }
        allAgree = false;
        return Report.FAILED + String.join("; ", problems);
    }

    private static @Nullable Result resultOf(Class<? extends Contender> side, Map<Replica, Result> results) {
        return results.entrySet().stream()
                .filter(entry -> side.isInstance(entry.getKey().contender()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }
}
