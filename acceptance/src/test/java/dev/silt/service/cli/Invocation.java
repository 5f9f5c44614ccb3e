package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.silt.service.logs.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ThrowingRunnable;

/** One command, run through the command line's entry point on a thread of this JVM. */
final class Invocation implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(5);

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final CompletableFuture<Void> stopRequest = new CompletableFuture<>();
    private final CompletableFuture<Integer> status;

    Invocation(String... arguments) {
        this(Map.of(), Clock.systemUTC(), arguments);
    }

    Invocation(Map<String, String> environment, Clock clock, String... arguments) {
        Surroundings surroundings = new Surroundings(
                new Console(new PrintWriter(out), new PrintWriter(err)), environment, () -> stopRequest, clock);
        status = CompletableFuture.supplyAsync(
                () -> Silt.execute(surroundings, arguments), task -> new Thread(task).start());
    }

    static void eventually(ThrowingRunnable assertion) {
        // A long wait is for work on the same cores, so it looks less and less often.
        await().atMost(PATIENCE)
                .pollInterval((count, last) -> Duration.ofMillis(Math.min(500, 40L * count)))
                .untilAsserted(assertion);
    }

    /** Waits for the command to end. */
    Invocation exits(int expected) {
        assertThat(status).succeedsWithin(PATIENCE);
        assertThat(status.join()).as("exit status, after:%n%s%s", out, err).isEqualTo(expected);
        assertThat(err()).doesNotContain("\tat ");
        return this;
    }

    Invocation stop() {
        stopRequest.complete(null);
        return this;
    }

    String out() {
        return out.toString();
    }

    String err() {
        return err.toString();
    }

    /** What follows a phrase in the progress messages, once it has appeared. */
    String wordAfter(String phrase) {
        eventually(() -> assertThat(err()).contains(phrase));
        return err().substring(err().indexOf(phrase) + phrase.length()).strip().split("\\s")[0];
    }

    @Override
    public void close() {
        assertThat(stop().status).succeedsWithin(PATIENCE);
    }
}
