package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.error.UserError;
import dev.silt.service.logs.Console;
import dev.silt.service.notify.Notifier;
import dev.silt.service.notify.TableAlarm;
import dev.silt.service.status.TableState;
import dev.silt.spec.PipelineLoader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotificationsTest extends ClockedWorkspace {
    private static final UserError MISTAKE = new UserError("It is stuck", "Free it.");

    private final StringWriter printed = new StringWriter();
    private Receiver receiver;

    @BeforeEach
    void listen() throws IOException {
        receiver = new Receiver();
    }

    @AfterEach
    void stopListening() {
        receiver.close();
    }

    @Test
    void singleUpdatesTellAFailureOnceAndItsRecovery() throws IOException {
        defineWith(LOG + "  reader: {materialized: SELECT * FROM log}\n", "");
        land("landing/1.json", "{broken");
        assertThat(update().exits(1).err()).doesNotContain("hush");
        awaitNews("failure [log]");
        update().exits(1);

        defineWith(LOG, "");
        landRow(1);
        update().exits(0);
        update().exits(0);
        assertThat(receiver.news()).containsExactly("failure [log]", "recovery [log]");

        Receiver.Post failure = receiver.posts.get(0);
        assertThat(failure).returns("/hush", Receiver.Post::path).returns("Bearer hush", Receiver.Post::authorization);
        assertThat(failure.body().get("pipeline").asText()).isEqualTo("test");
        assertThat(failure.body().get("table").asText()).isEqualTo("log");
        assertThat(failure.body().get("error").asText()).contains("1.json");
        assertThat(failure.body().get("remedy").asText()).contains("on_bad_record: quarantine");
        assertThat(failure.body().get("text").asText()).contains("test: log failed", "1.json", "on_bad_record");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsLeaveOnlyOnRequest(boolean full) throws IOException {
        defineWith("""
                sources:
                  people: {files: {path: people, format: json}, schema: "name STRING"}
                  days: {files: {path: days, format: csv}}
                tables:
                  log: {streaming: SELECT * FROM STREAM(people)}
                  rule: {streaming: SELECT * FROM STREAM(people), expect: &no {short: {check: length(name) < 3, on_violation: fail}}}
                  task_rule: {materialized: SELECT * FROM log, expect: *no}
                  cast: {streaming: "SELECT CAST(name AS INT) AS n FROM STREAM(people)"}
                  task_cast: {materialized: "SELECT CAST(name AS INT) AS n FROM log"}
                  keyed: {apply_changes: {from: people, keys: name, sequence_by: CAST(name AS INT)}}
                  doubt: {streaming: SELECT * FROM STREAM(days)}
                """, ", full_errors: " + full);
        land("people/1.json", "{\"name\": \"01/02/2024\"}");
        land("days/1.csv", "id,day", "1,01/02/2024");
        update().exits(1);
        assertThat(receiver.posts.stream()
                        .flatMap(post -> post.body().get("failures").valueStream()))
                .hasSize(6)
                .allSatisfy(failure -> assertThat(failure.toString().contains("01/02/2024"))
                        .as("%s", failure)
                        .isEqualTo(full));
    }

    @Test
    void aContinuousRunTellsARecoveryOnceItHasLasted() throws IOException {
        defineWith(LOG, "");
        land("landing/1.json", "{broken");
        silt("run").exits(1);
        landRow(1);
        try (Invocation run = silt("run")) {
            awaitStatus("log", "rows", 1);
            run.stop().exits(0);
        }
        assertThat(receiver.news()).containsExactly("failure [log]");
        try (Invocation run = silt("run")) {
            awaitStatus("log", "state", "running");
            pass(Duration.ofMinutes(1));
            awaitNews("failure [log]", "recovery [log]");
            run.stop().exits(0);
        }
    }

    @Test
    void manyFailuresShareAMessageAndTextStaysText() throws IOException {
        try (Notifier notifier = notifier()) {
            notifier.failed("first", new UserError("It says <!channel> & more", "Free it."));
            awaitNews("failure [first]");
            IntStream.range(0, 200).forEach(table -> notifier.failed("t" + table, MISTAKE));
            notifier.failed("first", MISTAKE);
            pass(Duration.ofSeconds(30));
        }
        assertThat(receiver.posts).hasSize(2);
        assertThat(receiver.posts.get(0).body().get("text").asText()).contains("&lt;!channel&gt; &amp; more");
        assertThat(receiver.posts.get(1).body().get("tables")).hasSize(200);
        assertThat(receiver.posts.get(1).body().get("text").asText())
                .contains("and 180 more")
                .containsOnlyOnce("Free it.");
    }

    @Test
    void aFaultThatMayPassIsToldOnlyWhenItLasts() throws IOException {
        try (Notifier notifier = notifier()) {
            RuntimeException full = new UncheckedIOException(new IOException("Row 01/02/2024"));
            new TableAlarm("brief", false, notifier).retrying(full, Duration.ofSeconds(2));
            TableAlarm lasting = new TableAlarm("lasting", false, notifier);
            lasting.entered(TableState.RUNNING);
            pass(Duration.ofMinutes(10));
            lasting.retrying(full, Duration.ofSeconds(4));
            lasting.entered(TableState.RUNNING);
            pass(Duration.ofMinutes(9));
        }
        assertThat(receiver.news()).containsExactly("failure [lasting]");
        assertThat(receiver.posts.get(0).body().get("error").asText()).isEqualTo("java.io.IOException");
    }

    @Test
    void anOutageIsRetriedAndARedirectIsNotFollowed() throws IOException {
        receiver.nextStatuses.addAll(List.of(503, 307));
        try (Notifier notifier = notifier()) {
            notifier.failed("log", MISTAKE);
            Invocation.eventually(() -> assertThat(printed.toString()).contains("HTTP 307"));
            assertThat(receiver.posts).hasSize(2);
            pass(Duration.ofMinutes(5));
            awaitNews("failure [log]", "failure [log]", "failure [log]");
        }
        assertThat(receiver.posts).extracting(Receiver.Post::path).containsOnly("/hush");
        assertThat(printed.toString()).doesNotContain("hush", "127.0.0.1");
    }

    @Test
    void aSilentWebhookDoesNotKeepTheRunAndHearsFromTheNext() throws IOException {
        receiver.nextStatuses.addAll(List.of(Receiver.SILENCE, Receiver.SILENCE, Receiver.SILENCE));
        defineWith(LOG, "");
        land("landing/1.json", "{broken");
        assertThat(update().exits(1).err()).contains("webhook has not answered");

        try (Receiver other = new Receiver()) {
            Files.writeString(file, Files.readString(file).replace(receiver.url(), other.url()));
            update().exits(1);
            assertThat(other.news()).containsExactly("failure [log]");
        }
    }

    private void defineWith(String rest, String moreKeys) throws IOException {
        defineOffline(rest
                + "notifications: {webhook: {url: '%s', headers: {Authorization: Bearer hush}%s}}"
                        .formatted(receiver.url(), moreKeys));
    }

    private Notifier notifier() throws IOException {
        defineWith(LOG, "");
        PrintWriter text = new PrintWriter(printed);
        return new Notifier(PipelineLoader.load(file, null, Map.of()), true, new Console(text, text), clock);
    }

    private void awaitNews(String... expected) {
        Invocation.eventually(() -> assertThat(receiver.news()).containsExactly(expected));
    }
}
