package dev.silt.service.cli;

import dev.silt.core.error.UserError;
import dev.silt.service.run.PipelineRun;
import dev.silt.service.run.RunPlan;
import dev.silt.spec.model.InvalidPipeline;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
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
        Set<String> rebuilt = new HashSet<>();
        for (Table table : fullRefreshAll ? pipeline.tables() : tables(pipeline, fullRefresh)) {
            if (table.resetAllowed()) {
                rebuilt.add(table.name());
            } else if (fullRefreshAll) {
                console.progress(table.name() + " has 'reset_allowed: false', so it is updated and not rebuilt");
            } else {
                throw new UserError(
                        table.locations().of("reset_allowed") + ": " + table.name() + " has 'reset_allowed: false'",
                        "Remove that to rebuild the table.");
            }
        }
        List<Table> named = tables(pipeline, refresh);
        List<Table> updated = pipeline.tables().stream()
                .filter(table -> named.isEmpty() || named.contains(table) || rebuilt.contains(table.name()))
                .toList();
        return new RunPlan(updated, rebuilt, force, once);
    }

    private List<Table> tables(Pipeline pipeline, List<String> names) {
        return names.stream().map(name -> table(pipeline, name)).toList();
    }
}
