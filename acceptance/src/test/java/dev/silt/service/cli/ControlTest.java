package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.Arrays;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Pausing, resuming and skipping. */
class ControlTest extends GraphWorkspace {
    private static final String TOKEN = "open-sesame-0123456789";
    private static final String TABLES = """
            tables:
              towns: {apply_changes: $CITIES}, expect: {early: {check: ts < 100, on_violation: fail}}}
              log: {streaming: SELECT * FROM STREAM(cities)}
              spare: {apply_changes: $CITIES, on_bad_record: quarantine}}
            profiles: {elsewhere: {state_dir: elsewhere}}
            """;

    @Test
    void aPauseLastsAndReachesARunOnAnotherMachine() throws IOException {
        define(TABLES);
        send(city(1, "Oslo", 1));
        try (Invocation run = silt("run")) {
            awaitStatus("towns", "rows", 1);
            assertThat(silt("pause", "log").exits(0).out()).contains("log is paused", "silt resume " + file + " log");
            silt("pause", "towns", "--profile", "elsewhere").exits(0);
            awaitStatus("towns", "state", "paused");
            send(city(2, "Lima", 1));
            awaitStatus("spare", "rows", 2);
            assertThat(stored("towns", "id")).containsExactly("1");

            silt("resume", "towns", "--profile", "elsewhere").exits(0);
            awaitStatus("towns", "rows", 2);
            run.stop().exits(0);
        }
        PathUtils.deleteDirectory(folder.resolve(".silt"));
        update().exits(0);
        assertThat(stored("log", "id")).doesNotContain("2");
        assertThat(status("log").get("state").asText()).isEqualTo("paused");
        assertThat(update("--full-refresh", "log").exits(2).err()).contains("log is paused");

        silt("resume", "log").exits(0);
        update().exits(0);
        assertThat(stored("log", "id")).containsExactly("1", "2");
    }

    @Test
    void aSingleUpdateSkipsTheReadersOfAPausedTable() throws IOException {
        define(
                "tables: {log: {streaming: SELECT * FROM STREAM(cities)}, copy: {streaming: SELECT * FROM STREAM(log)}}");
        silt("pause", "log").exits(0);
        assertThat(update().exits(0).err()).contains("It reads log, which is paused", "log is paused, so this update");
        assertThat(status("copy").get("state").asText()).isEqualTo("skipped");
    }

    @Test
    void thePrintedCommandQuarantinesAPoisonRecord() throws IOException {
        define(TABLES);
        send(city(1, "Oslo", 1), "not json", city(2, "Rome", 100), city(3, "Lima", 1));
        try (Invocation run = silt("run")) {
            skipAsTold("log", topic + ":0:1");
            skipAsTold("towns", topic + ":0:1");
            skipAsTold("towns", topic + ":0:2");
            awaitStatus("towns", "rows", 2);
            awaitStatus("log", "rows", 3);
            run.stop().exits(0);
        }
        assertThat(stored("log_quarantine", "offset")).containsExactly("1");

        PathUtils.deleteDirectory(folder.resolve(".silt"));
        update("--full-refresh", "towns").exits(0);
        assertThat(stored("towns_quarantine", "offset")).containsExactly("1", "2");
        define(TABLES.replace("ts < 100", "ts < 101"));
        assertThat(silt("replay", "towns").exits(0).out()).contains("1 passed", "1 left in quarantine");
        assertThat(stored("towns", "city")).containsExactly("Lima", "Oslo", "Rome");

        assertThat(silt("resume", "towns", "--skip", "7").exits(2).err()).contains("TOPIC:PARTITION:OFFSET");
        assertThat(silt("resume", "towns", "--skip", "other:0:7").exits(2).err())
                .contains("does not read other");
    }

    @Test
    void aRowOfAFileIsSkippedInAHiddenTableWithoutARun() throws IOException {
        defineOffline("""
                sources: {rows: {files: {path: rows, format: json}, schema: id INT}}
                tables: {ids: {streaming: SELECT DISTINCT id FROM STREAM(rows)}}
                """);
        land("rows/1.json", "{\"id\": 1}", "{broken", "{\"id\": 2}");
        update().exits(1);
        skipAsTold("ids", "1.json:-1:2");
        update().exits(0);
        assertThat(stored("ids", "id")).containsExactly("1", "2");
    }

    @Test
    void aFailedTableGoesOnOnceItsCauseIsMended() throws IOException {
        define("""
                  rows: {files: {path: rows, format: json}, schema: id INT}
                tables: {ids: {streaming: SELECT * FROM STREAM(rows)}, log: {streaming: SELECT * FROM STREAM(cities)}}
                """);
        land("rows/1.json", "{broken");
        try (Invocation run = silt("run")) {
            awaitStatus("ids", "state", "failed");
            land("rows/1.json", "{\"id\": 1}");
            silt("resume", "ids").exits(0);
            awaitStatus("ids", "rows", 1);
            run.stop().exits(0);
        }
    }

    @Test
    void httpChangesNothingWithoutTheToken() throws IOException {
        define(TABLES);
        try (Invocation run = silt("run")) {
            assertThat(post(run, "pause?table=towns", TOKEN).statusCode()).isEqualTo(403);
        }
        Files.writeString(file, Files.readString(file).replace("{port: 0}", "{port: 0, token: \"${TOKEN}\"}"));
        environment.put("TOKEN", "tiny-secret");
        assertThat(silt("validate").exits(2).err()).contains("at least 16").doesNotContain("tiny-secret");

        environment.put("TOKEN", TOKEN);
        try (Invocation run = silt("run")) {
            for (String wrong : Arrays.asList(null, TOKEN + "x", TOKEN.substring(1))) {
                assertThat(post(run, "pause?table=towns", wrong).statusCode()).isEqualTo(401);
                assertThat(post(run, "resume?table=towns", wrong).statusCode()).isEqualTo(401);
            }
            assertThat(post(run, "pause?table=../towns", TOKEN).statusCode()).isEqualTo(400);
            assertThat(folder.resolve("lake/_control")).doesNotExist();

            assertThat(post(run, "pause?table=towns", TOKEN).body()).contains("towns is paused");
            send(city(1, "Oslo", 1), city(2, "Lima", 1));
            assertThat(post(run, "resume?table=towns&skip=" + topic + ":0:0", TOKEN)
                            .statusCode())
                    .isEqualTo(200);
            Invocation.eventually(() -> assertThat(stored("towns", "city")).containsExactly("Lima"));
            assertThat(run.stop().exits(0).err()).doesNotContain(TOKEN);
        }
        assertThat(FileSearch.find(TOKEN, folder.resolve("lake"), folder.resolve(".silt")))
                .isEmpty();
    }

    private void skipAsTold(String table, String place) {
        Invocation.eventually(() -> assertThat(status(table).get("last_error").asText())
                .endsWith("silt resume %s %s --skip %s".formatted(file, table, place)));
        silt("resume", table, "--skip", place).exits(0);
    }

    private static HttpResponse<String> post(Invocation run, String path, @Nullable String token) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(run.wordAfter("Metrics are at")).resolve("/control/" + path))
                .POST(HttpRequest.BodyPublishers.noBody());
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        return HttpClient.newHttpClient()
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
