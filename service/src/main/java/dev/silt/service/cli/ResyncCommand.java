package dev.silt.service.cli;

import dev.silt.service.resync.Resync;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "resync",
        description = "Snapshots a database's tables again, and removes the keys that are gone. History is kept.")
final class ResyncCommand extends PipelineCommand {
    @Option(
            names = "--tables",
            split = ",",
            paramLabel = "TABLE",
            description = "Only these, by their Delta or source names.")
    List<String> tables = new ArrayList<>();

    ResyncCommand(Surroundings surroundings) {
        super(surroundings);
    }

    @Override
    public Integer call() throws InterruptedException {
        CompletableFuture<Void> stopRequest = surroundings.stopRequests().get();
        List<String> failed = new Resync(loadAndCheckExpressions(), console, stopRequest).execute(tables);
        if (stopRequest.isDone()) {
            console.out().println("Stopped. The request stands, and a running pipeline or the next run completes it.");
        } else if (failed.isEmpty()) {
            console.out().println("The resync is done.");
        }
        return Exit.after(failed, console);
    }
}
