package dev.silt.spec.model;

import dev.silt.core.error.UserError;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Everything that is wrong with a pipeline file, one problem a line. */
public final class InvalidPipeline extends UserError {
    private static final long serialVersionUID = 1;

    private final transient List<Problem> problems;

    public InvalidPipeline(List<Problem> problems) {
        super("The pipeline file has problems", "Mend them.");
        this.problems = problems.stream()
                .distinct()
                .sorted(Comparator.comparing(
                        Problem::location, Comparator.comparing(Location::file).thenComparingInt(Location::line)))
                .toList();
    }

    public List<Problem> problems() {
        return problems;
    }

    @Override
    public String getMessage() {
        return problems.stream().map(Problem::toString).collect(Collectors.joining("\n"));
    }
}
