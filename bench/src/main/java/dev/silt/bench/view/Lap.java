package dev.silt.bench.view;

import dev.silt.bench.report.Report;
import dev.silt.bench.report.Result;
import dev.silt.bench.report.Target;
import dev.silt.bench.report.Units;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One refresh of a view by each side, and the words for their check. A side that did not run is null. */
public record Lap(@Nullable Result silt, @Nullable Result peer, String technique, String verdict) {
    /** Each side's median, with the range of its times, and the verdict of a lap that failed if there is one. */
    static Lap median(List<Lap> laps) {
        Lap judged = laps.stream().filter(Lap::hasFailed).findFirst().orElse(laps.get(laps.size() - 1));
        String techniques = laps.stream().map(Lap::technique).distinct().collect(Collectors.joining(" and "));
        String mixed = techniques.equals(judged.technique) ? "" : " by " + techniques;
        return new Lap(median(laps, Lap::silt, mixed), median(laps, Lap::peer, ""), techniques, judged.verdict);
    }

    private static @Nullable Result median(List<Lap> laps, Function<Lap, @Nullable Result> side, String note) {
        List<Result> sorted = laps.stream()
                .flatMap(lap -> Stream.ofNullable(side.apply(lap)))
                .sorted(Comparator.comparing(Result::time))
                .toList();
        if (sorted.isEmpty()) {
            return null;
        }
        Result middle = sorted.get((sorted.size() - 1) / 2);
        String range = Units.seconds(sorted.get(0).time()) + " to "
                + Units.seconds(sorted.get(sorted.size() - 1).time());
        return new Result(middle.time(), middle.usage(), range + note + "; " + middle.detail());
    }

    public boolean hasFailed() {
        return verdict.startsWith(Report.FAILED);
    }

    public void report(Report report, String work, Target target) {
        report.add(work, target, silt, peer, verdict);
    }
}
