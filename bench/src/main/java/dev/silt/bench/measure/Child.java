package dev.silt.bench.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** A contender's process, watched from outside. Only one runs at a time. */
public final class Child implements AutoCloseable {
    private static final long POLL_MILLIS = 2;
    private static final int POLLS_PER_MEMORY_READING = 10;
    private static final int SIGTERM_EXIT = 143;
    private static final int LINES_SHOWN = 30;

    private final Path output;
    private final LogWatcher log;
    private final Duration cpuOfEarlierChildren;
    private final long startNanos;
    private final Process process;
    private final FutureTask<Usage> watch = new FutureTask<>(this::watchUntilExit);
    private boolean stopped;

    public Child(List<String> command, Path table, Path output) throws IOException, InterruptedException {
        // Otherwise this child's fsyncs would wait for what the harness and the last child left in the page cache.
        new ProcessBuilder("sync").start().waitFor();
        this.output = output;
        this.log = new LogWatcher(table, System::nanoTime);
        this.cpuOfEarlierChildren = Linux.cpuOfEndedChildren();
        this.startNanos = System.nanoTime();
        this.process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()))
                .start();
        new Thread(watch, "child-watcher").start();
    }

    public LogWatcher log() {
        return log;
    }

    public void requireRunning() throws IOException {
        if (!process.isAlive()) {
            throw failure();
        }
    }

    public Usage awaitExit() throws IOException, InterruptedException, ExecutionException {
        Usage usage = watch.get();
        if (process.exitValue() != 0 && !(stopped && process.exitValue() == SIGTERM_EXIT)) {
            throw failure();
        }
        return usage;
    }

    public Usage stop() throws IOException, InterruptedException, ExecutionException {
        stopped = true;
        process.destroy();
        return awaitExit();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }

    private Usage watchUntilExit() throws IOException, InterruptedException {
        long peakBytes = 0;
        for (long polls = 0; !process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS); polls++) {
            log.poll();
            if (polls % POLLS_PER_MEMORY_READING == 0) {
                peakBytes = Math.max(peakBytes, Linux.peakResidentBytes(process.pid()));
            }
        }
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        log.poll();
        long[] commits = log.dataCommitNanos();
        Duration cpu = Linux.cpuOfEndedChildren().minus(cpuOfEarlierChildren);
        return new Usage(elapsed, cpu, peakBytes, commits.length, Durations.between(commits));
    }

    private IOException failure() throws IOException {
        List<String> lines = Files.readAllLines(output);
        String tail = String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()));
        return new IOException(
                "A contender exited with %d. The end of %s:%n%s".formatted(process.exitValue(), output, tail));
    }
}
