package dev.silt.service.cli;

import dev.silt.service.verify.Verify;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Compares replicas with their database, and names the keys that differ.")
final class VerifyCommand extends PipelineCommand {
    @Option(
            names = "--tables",
            split = ",",
            paramLabel = "TABLE",
            description = "Only these, by their Delta or source names.")
    List<String> tables = new ArrayList<>();

    VerifyCommand(Surroundings surroundings) {
        super(surroundings);
    }

    @Override
    public Integer call() throws IOException {
        return new Verify(loadAndCheckExpressions(), console).execute(tables) ? Exit.DONE : Exit.FAILED;
    }
}
