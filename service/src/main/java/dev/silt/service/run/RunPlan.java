package dev.silt.service.run;

import dev.silt.service.catalog.KnownTable;
import dev.silt.spec.model.Origin;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Replication;
import dev.silt.spec.model.Table;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Which tables a run updates, and how.
 *
 * @param tables the declared ones
 * @param replicas chooses among the tables of {@code replications}
 * @param rebuilt those that start again from nothing, declared or replicated
 * @param force rebuilds even from a source that has lost messages
 */
public record RunPlan(
        List<Table> tables,
        List<Replication> replications,
        Predicate<Origin> replicas,
        List<Table> rebuilt,
        boolean force,
        boolean once) {

    public static RunPlan of(Pipeline pipeline, boolean once) {
        return new RunPlan(pipeline.tables(), pipeline.replications(), origin -> true, List.of(), false, once);
    }

    /** A single update of these sources' tables. */
    public static RunPlan updateOf(List<Replication> replications) {
        return new RunPlan(List.of(), replications, origin -> true, List.of(), false, true);
    }

    public RunPlan narrowedTo(List<KnownTable> chosen) {
        Set<Origin> origins =
                chosen.stream().map(KnownTable::origin).filter(Objects::nonNull).collect(Collectors.toSet());
        return new RunPlan(
                tables.stream()
                        .filter(table -> chosen.stream().anyMatch(known -> table.equals(known.definition())))
                        .toList(),
                replications.stream()
                        .filter(replication -> origins.stream()
                                .anyMatch(origin -> origin.source().equals(replication.source())))
                        .toList(),
                origins::contains,
                rebuilt,
                force,
                once);
    }

    boolean takes(Origin origin) {
        return replications.stream()
                        .anyMatch(replication -> replication.source().equals(origin.source()))
                && replicas.test(origin);
    }

    public RunPlan rebuilding(List<Table> chosen, boolean forced) {
        return new RunPlan(tables, replications, replicas, chosen, forced, once);
    }
}
