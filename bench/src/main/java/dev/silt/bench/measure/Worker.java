package dev.silt.bench.measure;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * A child process that stays warm and answers requests, one at a time. A request is a line of JSON on its stdin. An answer
 * is a marked line of its output, and any other line is shown as progress. It ends with its stdin, and so with this JVM.
 */
public final class Worker implements AutoCloseable {
    private static final String MARK = "answer: ";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration LOOK = Duration.ofMillis(100);
    private static final Duration QUIET_CPU = Duration.ofMillis(30);
    private static final int MOST_LOOKS = 30;

    /** How long the timed part of a request took, and what the worker has to say of it. */
    public record Answer(long nanos, String technique, String reason) {}

    /** The child's side of a request. */
    @FunctionalInterface
    public interface Handler {
        Answer answer(List<String> request) throws Exception;
    }

    /** All that the child does. */
    @FunctionalInterface
    public interface Work {
        void run() throws Exception;
    }

    /** An answer, with the CPU time of the whole request and the peak memory of the process so far. */
    public record Outcome(Answer answer, Usage usage) {}

    private final String name;
    private final Process process;
    private final Writer requests;
    private final BufferedReader output;

    public Worker(String name, List<String> command) throws IOException {
        this.name = name;
        this.process = new ProcessBuilder(command).redirectErrorStream(true).start();
        this.requests = process.outputWriter(StandardCharsets.UTF_8);
        this.output = process.inputReader(StandardCharsets.UTF_8);
    }

    /** In the child: runs its work and exits, which Spark's threads would not let it do by returning. */
    public static void runAndExit(Work work) {
        try {
            work.run();
            System.exit(0);
        } catch (Throwable failure) {
            System.err.print(ExceptionUtils.getStackTrace(failure));
            System.exit(1);
        }
    }

    /** In the child: answers requests until there are no more. */
    public static void serve(Handler handler) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Answer answer = handler.answer(List.of(JSON.readValue(line, String[].class)));
            System.out.println(MARK + JSON.writeValueAsString(answer));
        }
    }

    public Outcome ask(String... request) throws IOException, InterruptedException {
        Linux.sync();
        awaitQuiet();
        Duration cpuBefore = cpuOf(process.toHandle());
        requests.write(JSON.writeValueAsString(request) + "\n");
        requests.flush();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            int mark = line.indexOf(MARK);
            if (mark >= 0) {
                Answer answer = JSON.readValue(line.substring(mark + MARK.length()), Answer.class);
                long peakBytes = Linux.peakResidentBytes(process.pid());
                return new Outcome(
                        answer,
                        Usage.of(
                                Duration.ofNanos(answer.nanos()),
                                cpuOf(process.toHandle()).minus(cpuBefore),
                                peakBytes));
            }
            show(line);
        }
        throw new IOException("%s exited with %d. Its messages are above.".formatted(name, process.waitFor()));
    }

    @Override
    public void close() throws IOException {
        try (output) {
            requests.close();
            output.lines().forEach(this::show);
        } finally {
            process.onExit().join();
        }
    }

    private void show(String line) {
        Progress.say("%s: %s", name, line);
    }

    /** A JVM goes on compiling after its work, which must not fall into the time of the next. */
    private static void awaitQuiet() throws InterruptedException {
        for (int look = 0; look < MOST_LOOKS; look++) {
            Duration before = cpuOfTheRun();
            Thread.sleep(LOOK.toMillis());
            if (cpuOfTheRun().minus(before).compareTo(QUIET_CPU) <= 0) {
                return;
            }
        }
    }

    private static Duration cpuOfTheRun() {
        ProcessHandle harness = ProcessHandle.current();
        return harness.children().map(Worker::cpuOf).reduce(cpuOf(harness), Duration::plus);
    }

    private static Duration cpuOf(ProcessHandle handle) {
        return handle.info().totalCpuDuration().orElse(Duration.ZERO);
    }
}
