package dev.silt.bench.contender;

import dev.silt.bench.feed.FeedTopic;
import dev.silt.bench.measure.Child;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.measure.Usage;
import dev.silt.bench.report.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.commons.io.FileUtils;

/** One contender's copy of the source table, with its checkpoints and caches. */
public record Replica(Contender contender, FeedTopic topic, boolean history, Path directory) {
    public Path table() {
        return contender.table(directory);
    }

    /** A sibling that goes on from this one's state, which stays as it is. */
    public Replica copyAs(String name) throws IOException {
        Path copy = directory.resolveSibling(name);
        FileUtils.copyDirectory(directory.toFile(), copy.toFile());
        return new Replica(contender, topic, history, copy);
    }

    public Child start(Job.Pace pace) throws IOException, InterruptedException {
        Files.createDirectories(directory);
        List<String> command = contender.prepare(directory, topic, new Job(history, pace));
        return new Child(command, table(), directory.resolveSibling(directory.getFileName() + ".log"));
    }

    /** Applies all that the topic holds, in a process of its own. */
    public Usage update(Job.Pace pace) throws IOException, InterruptedException, ExecutionException {
        Progress.say("%s: running %s", directory.getFileName(), contender.name());
        try (Child child = start(pace)) {
            Usage usage = child.awaitExit();
            Progress.say("%s: %s took %s", directory.getFileName(), contender.name(), Units.describe(usage));
            return usage;
        }
    }
}
