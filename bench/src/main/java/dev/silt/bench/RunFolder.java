package dev.silt.bench;

import dev.silt.bench.measure.Progress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Option;

/** The folder that a run works in, and the options for it. */
public final class RunFolder {
    @Option(names = "--dir", description = "Where the run makes its own folder.")
    Path parent = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(names = "--keep", description = "Keep that folder. A failed run always does.")
    boolean keep;

    /** What is done in the folder. */
    public interface Work {
        boolean passes(Path directory) throws Exception;
    }

    /** Returns the exit status. */
    public int run(Work work) throws Exception {
        Path directory = Files.createTempDirectory(Files.createDirectories(parent), "silt-bench-")
                .toAbsolutePath();
        Progress.say("working in %s", directory);
        boolean passed = work.passes(directory);
        if (passed && !keep) {
            PathUtils.deleteDirectory(directory);
        } else {
            Progress.say("kept %s", directory);
        }
        return passed ? 0 : 1;
    }
}
