package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What users hear of flows that fail, and how those go on. */
class FlowFailureTest extends GraphWorkspace {
    private static final String LANDING = "sources: {landing: {files: {path: landing, format: csv}}}\n";

    @BeforeEach
    void landARow() throws IOException {
        land("landing/1.csv", "id", "1");
    }

    @Test
    void aSecretInAQueryStaysOutOfErrorsAndEvents() throws IOException {
        environment.put("PII_SALT", "hunter2");
        defineOffline(
                LANDING + "tables: {t: {streaming: \"SELECT '${PII_SALT}' + array(id) AS x FROM STREAM(landing)\"}}");

        assertThat(List.of(
                        update().exits(1).err(),
                        silt("validate").exits(2).err(),
                        status("t").get("last_error").asText(),
                        stored("event_log", "message", "error").toString()))
                .allSatisfy(text -> assertThat(text).contains("${PII_SALT}").doesNotContain("hunter2"));
    }

    @Test
    void aFaultOfStorageIsRetriedUntilItPasses() throws IOException {
        defineOffline(LANDING + """
                tables:
                  copy: {materialized: SELECT id FROM landing}
                  counted: {materialized: SELECT count(*) AS n FROM copy}
                """);
        land("lake/_hidden/copy.copy.landing", "a file in the way");
        try (Invocation run = silt("run")) {
            run.wordAfter("copy is opened again in 2 s");
            Files.delete(folder.resolve("lake/_hidden/copy.copy.landing"));
            awaitStatus("counted", "rows", 1);
            run.stop().exits(0);
        }
        assertThat(events("flow_progress", "copy"))
                .extracting(event -> event.get("status").asText())
                .contains("retrying", "committed");
    }

    @Test
    void twoRunsShareTheEventLog() throws IOException {
        defineOffline(LANDING + """
                tables:
                  left: {streaming: SELECT * FROM STREAM(landing)}
                  right: {streaming: SELECT * FROM STREAM(landing)}
                """);
        for (int round = 2; round < 6; round++) {
            land("landing/" + round + ".csv", "id", "1");
            List.of(update("--refresh", "left"), update("--refresh", "right")).forEach(run -> run.exits(0));
        }
        for (String table : List.of("left", "right")) {
            assertThat(events("flow_progress", table))
                    .extracting(event -> event.get("rows").asInt())
                    .containsExactly(2, 1, 1, 1);
        }
    }
}
