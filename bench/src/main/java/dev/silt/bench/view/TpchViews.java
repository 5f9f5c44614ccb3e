package dev.silt.bench.view;

import static java.util.Objects.requireNonNull;

import dev.silt.bench.report.Report;
import dev.silt.bench.report.Target;
import dev.silt.bench.tpch.TpchInputs;
import dev.silt.bench.tpch.TpchQueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The TPC-H queries as materialized views, under the refresh functions and then under changes of the other tables. */
public record TpchViews(ViewOptions options, Field field) {
    private static final int TARGET = 18;

    public void run() throws Exception {
        Map<String, String> views =
                options.chosenOf(TpchQueries.all(), TpchQueries.all().keySet());
        if (views.isEmpty()) {
            return;
        }
        double percent = options.percents().get(0);
        Map<String, List<Lap>> laps = new LinkedHashMap<>();
        try (var race = new ViewRace(field, options, new Inputs(Inputs.Kind.TPCH, options.scale(), 0), views)) {
            for (String view : views.keySet()) {
                race.refreshUnchecked(view);
            }
            for (int pair = 1; pair <= options.rounds(1); pair++) {
                race.change(TpchInputs.SALES, percent);
                refreshAll(race, views.keySet(), "refresh pair " + pair, laps);
            }
            race.change(TpchInputs.DIMENSIONS, percent);
            refreshAll(race, readersOf(TpchInputs.DIMENSIONS, views), "other tables changed", laps);
        }
        if (field.silt() != null) {
            summarize(laps);
        }
    }

    private void refreshAll(ViewRace race, Collection<String> views, String round, Map<String, List<Lap>> laps)
            throws Exception {
        for (String view : views) {
            Lap lap = race.refresh(view);
            lap.report(field.report(), "TPC-H %s, %s".formatted(view, round), Target.NO_RATIO);
            laps.computeIfAbsent(view, first -> new ArrayList<>()).add(lap);
        }
    }

    private static List<String> readersOf(List<String> tables, Map<String, String> views) {
        Pattern mention = Pattern.compile("\\b(" + String.join("|", tables) + ")\\b");
        return views.entrySet().stream()
                .filter(view -> mention.matcher(view.getValue()).find())
                .map(Map.Entry::getKey)
                .toList();
    }

    private void summarize(Map<String, List<Lap>> laps) {
        List<String> others = laps.keySet().stream()
                .filter(view -> !isIncremental(requireNonNull(laps.get(view))))
                .toList();
        int incremental = laps.size() - others.size();
        String events = "%d of %d incremental".formatted(incremental, laps.size());
        if (laps.size() == TpchQueries.all().size()) {
            events += " (target %d, %s)".formatted(TARGET, incremental >= TARGET ? "met" : "missed");
        }
        long failed = laps.values().stream()
                .flatMap(List::stream)
                .filter(Lap::hasFailed)
                .count();
        field.report()
                .addUntimed(
                        "TPC-H at scale " + options.scale(),
                        others.isEmpty() ? events : events + "; not " + String.join(", ", others),
                        failed == 0 ? "-" : Report.FAILED + failed + " refreshes");
    }

    /** A view that was never refreshed has shown nothing. */
    private static boolean isIncremental(List<Lap> laps) {
        return laps.stream().noneMatch(lap -> lap.technique().equals("full"))
                && laps.stream().anyMatch(lap -> !lap.technique().equals(ViewHost.NO_OP));
    }
}
