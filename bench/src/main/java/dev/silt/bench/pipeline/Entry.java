package dev.silt.bench.pipeline;

import dev.silt.bench.contender.Silt;
import dev.silt.bench.contender.SparkPeer;
import dev.silt.bench.measure.Child;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.measure.Usage;
import dev.silt.bench.peer.PipelinePeerJob;
import dev.silt.bench.report.Result;
import dev.silt.bench.report.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One side's pipeline: the command that updates it once, and the directory that has its tables under {@code lake}. */
record Entry(String name, Path directory, List<String> command) {
    static Entry of(Silt silt, Path directory, String definitions) throws IOException {
        Path file = Files.createDirectories(directory).resolve("pipeline.yaml");
        Files.writeString(file, "name: bench\nstorage: ./lake\n" + definitions);
        return new Entry(silt.name(), directory, List.of(silt.launcher(), "run", file.toString(), "--once"));
    }

    static Entry of(SparkPeer peer, Path directory, Object... arguments) {
        List<String> command = peer.java(PipelinePeerJob.class);
        command.add("--dir=" + directory);
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return new Entry(peer.name(), directory, command);
    }

    Path table(String table) {
        return directory.resolve("lake").resolve(table);
    }

    /** @param watched the table whose commits are counted */
    Usage update(String watched) throws Exception {
        Path label = directory.subpath(directory.getNameCount() - 2, directory.getNameCount());
        Progress.say("%s: running", label);
        try (var child = new Child(command, table(watched), directory.resolve("output.log"))) {
            Usage usage = child.awaitExit();
            Progress.say("%s: took %s", label, Units.describe(usage));
            return usage;
        }
    }

    Result timedUpdate(String watched, long rows) throws Exception {
        Usage usage = update(watched);
        return new Result(usage.elapsed(), usage, Units.rate(usage.elapsed(), rows));
    }
}
