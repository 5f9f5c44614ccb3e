package dev.silt.service.cli;

import dev.silt.core.error.UserError;
import dev.silt.service.catalog.KnownTable;
import dev.silt.service.catalog.KnownTables;
import dev.silt.service.run.PipelineRun;
import dev.silt.service.run.RunPlan;
import dev.silt.spec.model.InvalidPipeline;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Applies changes until it is stopped.")
final class RunCommand extends PipelineCommand {
    @Option(names = "--once", description = "Applies what the sources hold now, then exits.")
    boolean once;

    @Option(
            names = "--refresh",
            split = ",",
            paramLabel = "TABLE",
            description = "Updates only these tables, and those to be rebuilt.")
    List<String> refresh = new ArrayList<>();

    @Option(
            names = "--full-refresh",
            split = ",",
            paramLabel = "TABLE",
            description = "Rebuilds these tables from their sources.")
    List<String> fullRefresh = new ArrayList<>();

    @Option(names = "--full-refresh-all", description = "Rebuilds every table that allows it.")
    boolean fullRefreshAll;

    @Option(
            names = "--force",
            description = "Rebuilds even when a source has lost messages that the table was built from.")
    boolean force;

    RunCommand(Surroundings surroundings) {
        super(surroundings);
    }

    @Override
    public Integer call() throws InterruptedException {
        CompletableFuture<Void> stopRequest = surroundings.stopRequests().get();
        Pipeline pipeline = loadOrReportAll();
        return Exit.after(new PipelineRun(pipeline, plan(pipeline), console, stopRequest).execute(), console);
    }

    /** The run checks expressions while it connects; a file that is refused before then gets those problems too. */
    private Pipeline loadOrReportAll() {
        try {
            return load();
        } catch (InvalidPipeline incomplete) {
            return loadAndCheckExpressions();
        }
    }

    private RunPlan plan(Pipeline pipeline) {
        if (fullRefreshAll && !(refresh.isEmpty() && fullRefresh.isEmpty())) {
            throw new UserError("--full-refresh-all takes every table", "Leave out --refresh and --full-refresh.");
        }
        if (force && !fullRefreshAll && fullRefresh.isEmpty()) {
            throw new UserError(
                    "--force applies only to a full refresh",
                    "Add --full-refresh or --full-refresh-all, or leave it out.");
        }
        RunPlan whole = RunPlan.of(pipeline, once);
        if (!fullRefreshAll && refresh.isEmpty() && fullRefresh.isEmpty()) {
            return whole;
        }
        KnownTables known = new KnownTables(pipeline);
        List<KnownTable> toRebuild = fullRefreshAll
                ? known.all()
                : fullRefresh.stream().map(known::named).toList();
        RunPlan plan = whole.rebuilding(resettable(toRebuild), force);
        return refresh.isEmpty()
                ? plan
                : plan.narrowedTo(Stream.concat(refresh.stream().map(known::named), toRebuild.stream())
                        .toList());
    }

    /** A replicated table that has not been written has nothing to reset. */
    private List<Table> resettable(List<KnownTable> tables) {
        List<Table> rebuilt = new ArrayList<>();
        for (Table table : tables.stream()
                .map(KnownTable::definition)
                .filter(Objects::nonNull)
                .toList()) {
            if (table.resetAllowed()) {
                rebuilt.add(table);
            } else if (fullRefreshAll) {
                console.progress(table.name() + " has 'reset_allowed: false', so it is updated and not rebuilt");
            } else {
                throw new UserError(
                        table.locations().of("reset_allowed") + ": " + table.name() + " has 'reset_allowed: false'",
                        "Remove that to rebuild the table.");
            }
        }
        return rebuilt;
    }
}
