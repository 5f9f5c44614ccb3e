package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Continuous runs on a clock that the test moves. */
class SchedulesTest extends GraphWorkspace {
    private static final String PIPELINE = """
            sources: {landing: {files: {path: landing, format: json}, schema: "id INT"}}
            tables:
              log: {streaming: SELECT * FROM STREAM(landing)}
              live: {materialized: SELECT count(*) AS n FROM log}
              hourly: {materialized: SELECT count(*) %s AS n FROM checked, refresh: 1h}
              daily: {materialized: SELECT count(*) AS n FROM log, refresh: &six {cron: 0 6 * * *, time_zone: Asia/Tokyo}}
              beside: {materialized: "SELECT daily.n * 10 + live.n AS n FROM daily, live"}
              report: {materialized: SELECT n FROM beside, refresh: *six}
            views:
              checked: {sql: SELECT * FROM log, expect: {known: {check: %s, on_violation: drop}}}
            """;

    private volatile Instant now = Instant.parse("2030-01-01T19:00:00Z");
    private int files;

    @BeforeEach
    void defineViews() throws IOException {
        InstantSource source = () -> now;
        clock = source.withZone(ZoneOffset.UTC);
        defineOffline(PIPELINE.formatted("", "id > 0"));
        addRow();
    }

    @Test
    void aViewIsRefreshedWhenDueAndAfterTheViewsThatFeedIt() throws IOException {
        try (Invocation run = silt("run")) {
            awaitRows(1, 1, 1, 11, 11);
            addRow();
            awaitRows(2, 1, 1, 12, 11);
            now = Instant.parse("2030-01-01T20:00:00Z");
            awaitRows(2, 2, 1, 12, 11);
            awaitStatus("hourly", "next_refresh", "2030-01-01T21:00:00Z");
            addRow();
            awaitRows(3, 2, 1, 13, 11);
            now = Instant.parse("2030-01-01T21:00:00Z");
            awaitRows(3, 3, 3, 33, 33);
            awaitStatus("report", "next_refresh", "2030-01-02T21:00:00Z");
            String scrape = get(URI.create(run.wordAfter("Metrics are at"))).body();
            assertThat(scrape).containsPattern("silt_view_refreshes_total\\{table=\"daily\",technique=\"full\"} [12]");
            run.stop().exits(0);
        }
        assertThat(events("planning_information", "daily")).hasSize(2);
        assertThat(status("live").get("next_refresh").isNull()).isTrue();
        assertThat(silt("status").exits(0).out()).containsPattern("daily .* (full|merge|append) +2030-01-02T21:00:00Z");
    }

    @Test
    void aScheduleOutlastsRestarts() throws IOException {
        update().exits(0);
        // A refresh that finds nothing new commits nothing, and counts all the same.
        now = Instant.parse("2030-01-01T21:30:00Z");
        update().exits(0);
        addRow();
        runUntil(2, 1, 1, 12, 11);

        defineOffline(PIPELINE.formatted("+ 100", "id > 0"));
        runUntil(2, 102, 1, 12, 11);
        defineOffline(PIPELINE.formatted("+ 100", "id > 1"));
        runUntil(2, 101, 1, 12, 11);

        now = Instant.parse("2030-01-09T03:00:00Z");
        runUntil(2, 101, 2, 22, 22);
        assertThat(status("daily").get("next_refresh").asText()).isEqualTo("2030-01-09T21:00:00Z");

        addRow();
        try (Invocation run = silt("run", "--refresh", "log,daily")) {
            awaitRows(2, 101, 3, 22, 22);
            run.stop().exits(0);
        }
        update().exits(0);
        assertThat(counts()).containsExactly(3L, 102L, 3L, 33L, 33L);
    }

    private void addRow() throws IOException {
        files++;
        land("landing/" + files + ".json", "{\"id\": " + files + "}");
    }

    private void runUntil(long... expected) {
        try (Invocation run = silt("run")) {
            awaitRows(expected);
            run.stop().exits(0);
        }
        assertThat(counts()).containsExactly(expected);
    }

    private void awaitRows(long... expected) {
        Invocation.eventually(() -> assertThat(counts()).containsExactly(expected));
    }

    private long[] counts() {
        return Stream.of("live", "hourly", "daily", "beside", "report")
                .flatMap(view -> stored(view, "n").stream())
                .mapToLong(Long::parseLong)
                .toArray();
    }
}
