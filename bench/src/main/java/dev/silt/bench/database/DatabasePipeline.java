package dev.silt.bench.database;

import dev.silt.bench.measure.Program;
import dev.silt.bench.measure.Progress;
import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Silt's replica of a database, with its pipeline file, state and output in one directory.
 *
 * @param launcher the words that start Silt's command line
 */
public record DatabasePipeline(List<String> launcher, Path directory) {
    private static final String PIPELINE = """
            name: bench
            storage: ./lake
            sources:
              shop:
                database:
                  url: %s
                  user: %s
                  password: %s
                  tables: ["%s"]
            replicate:
              shop: %s
            """;

    /** What {@code silt verify} answered. */
    public record Verification(int exitStatus, String output, Path outputFile) {}

    /** Both {@code replicate}, for the source's settings, and {@code more}, for further top-level keys, are YAML. */
    public void write(Connector.BuiltIn database, String tables, String replicate, String more) throws IOException {
        Files.createDirectories(directory);
        Files.writeString(
                file(),
                PIPELINE.formatted(database, database.user(), database.password(), tables, replicate) + more + "\n");
    }

    public List<String> command(String name, String... arguments) {
        List<String> words = new ArrayList<>(launcher);
        words.addAll(List.of(name, file().toString()));
        words.addAll(List.of(arguments));
        return words;
    }

    public Path table(String name) {
        return directory.resolve("lake").resolve(name);
    }

    public Path output() {
        return directory.resolve("silt.log");
    }

    public Verification verify() throws IOException, InterruptedException {
        Path output = Files.createTempFile(directory, "verify-", ".log");
        try (var verify = new Program(command("verify"), output)) {
            return new Verification(verify.awaitExit(), Files.readString(output), output);
        }
    }

    /** Empty if {@code silt verify} finds no difference. */
    public List<String> differences() throws IOException, InterruptedException {
        Verification verification = verify();
        if (verification.exitStatus() == 0) {
            return List.of();
        }
        Progress.say("verify says:%n%s", verification.output());
        return List.of("verify exited with %d, see %s".formatted(verification.exitStatus(), verification.outputFile()));
    }

    private Path file() {
        return directory.resolve("pipeline.yaml");
    }
}
