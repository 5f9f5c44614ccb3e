package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventLogTest extends GraphWorkspace {
    @Test
    void oldEventsLeaveTheLogAndItsViewsButNotItsStreams() throws IOException {
        updateKeeping("30d");
        assertThat(stored("shown", "message")).contains("Update running");
        List<String> first = stored("event_log", "timestamp", "message");
        updateKeeping("forever");
        assertThat(stored("shown", "timestamp", "message")).isNotEmpty().containsAll(first);

        updateKeeping("1ms");
        updateKeeping("30d");

        assertThat(stored("event_log", "timestamp", "message")).isNotEmpty().doesNotContainAnyElementsOf(first);
        assertThat(stored("shown", "timestamp", "message")).isNotEmpty().doesNotContainAnyElementsOf(first);
        assertThat(stored("kept", "timestamp", "message")).containsAll(first);
    }

    private void updateKeeping(String retention) throws IOException {
        defineOffline("event_log_retention: " + retention + """

                tables:
                  kept: {streaming: "SELECT timestamp, message FROM STREAM(event_log)"}
                  shown: {materialized: "SELECT timestamp, message FROM event_log"}
                """);
        update().exits(0);
    }

    @Test
    void noSecretIsStoredInAWarningOrAColumnsName() throws IOException {
        environment.put("PII_SALT", "hunter\"2");
        environment.put("INBOX_TOKEN", "hunter-3");
        defineOffline("""
                sources:
                  landing: {files: {path: landing/, format: json}, schema: id INT}
                  absent: {files: {path: "in/${INBOX_TOKEN}/", format: json}, schema: id INT}
                tables:
                  salted: {streaming: "SELECT id, id || '${PII_SALT}' FROM STREAM(landing)"}
                  waiting: {streaming: SELECT * FROM STREAM(absent)}
                """);
        land("landing/1.json", "{\"id\": 1}");

        assertThat(update().exits(0).err()).contains("${INBOX_TOKEN}").doesNotContain("hunter");

        assertThat(String.join("\n", stored("event_log", "message", "error", "details")))
                .contains("${PII_SALT}", "${INBOX_TOKEN}")
                .doesNotContain("hunter");
    }
}
