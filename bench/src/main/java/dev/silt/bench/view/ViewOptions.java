package dev.silt.bench.view;

import dev.silt.bench.measure.Progress;
import dev.silt.bench.tpch.TpchQueries;
import dev.silt.spec.model.Incremental;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** The options of {@code views} and {@code tpch}. */
public final class ViewOptions {
    private static final String ALL = "all";
    private static final double LEAST_SCALE = 0.001;

    @Option(
            names = "--view",
            split = ",",
            paramLabel = "NAME",
            description =
                    "In views and tpch, only these, such as by_day or q5. With 'all', also those without a target.",
            showDefaultValue = Visibility.NEVER)
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--changed",
            split = ",",
            paramLabel = "PERCENT",
            defaultValue = "0.1,50",
            description = "The shares of rows that change, in turn. tpch takes the first.")
    private List<Double> percents = new ArrayList<>();

    @Option(
            names = "--rounds",
            description = "Rounds at the first share. Default: 4 in views, 1 in tpch.",
            showDefaultValue = Visibility.NEVER)
    private @Nullable Integer rounds;

    @Option(names = "--incremental", paramLabel = "auto|require|never", description = "The views' setting.")
    private Incremental incremental = Incremental.AUTO;

    @Option(names = "--scale", description = "TPC-H's scale factor.")
    private double scale = 0.1;

    @Option(names = "--command-line", description = "End views with a round that starts a new process on each side.")
    private boolean commandLine;

    @Option(
            names = "--inputs",
            paramLabel = "DIR",
            description = "Keep the loaded inputs here, and reuse them.",
            showDefaultValue = Visibility.NEVER)
    private @Nullable Path inputsFolder;

    /** What is wrong with these options, if anything is. */
    public Optional<String> mistake() {
        Set<String> known = new LinkedHashSet<>(ShopViews.queries().keySet());
        known.addAll(TpchQueries.all().keySet());
        known.add(ALL);
        if (!known.containsAll(names)) {
            return Optional.of("--view is %s. Give any of %s.".formatted(names, known));
        }
        if (percents.isEmpty() || !percents.stream().allMatch(percent -> percent > 0 && percent <= 100)) {
            return Optional.of("--changed is %s. Give numbers above 0, up to 100.".formatted(percents));
        }
        if (rounds(1) < 1) {
            return Optional.of("--rounds is %d. Give 1 or more.".formatted(rounds));
        }
        return scale >= LEAST_SCALE
                ? Optional.empty()
                : Optional.of("--scale is %s. Give %s or more.".formatted(scale, LEAST_SCALE));
    }

    /** The queries that are named, or else the usual ones. */
    public Map<String, String> chosenOf(Map<String, String> queries, Set<String> usual) {
        Map<String, String> chosen = new LinkedHashMap<>(queries);
        if (!names.contains(ALL)) {
            chosen.keySet().retainAll(names.isEmpty() ? usual : names);
        }
        if (chosen.isEmpty()) {
            Progress.say("--view names none of %s", queries.keySet());
        }
        return chosen;
    }

    public List<Double> percents() {
        return percents;
    }

    public int rounds(int usual) {
        return Objects.requireNonNullElse(rounds, usual);
    }

    public double scale() {
        return scale;
    }

    public boolean commandLine() {
        return commandLine;
    }

    Incremental incremental() {
        return incremental;
    }

    Optional<LoadedInputs> loadedInputs(Inputs inputs) {
        return Optional.ofNullable(inputsFolder).map(folder -> new LoadedInputs(folder.resolve(inputs.name())));
    }
}
