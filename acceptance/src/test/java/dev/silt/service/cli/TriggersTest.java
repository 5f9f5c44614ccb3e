package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.streaming.runtime.StreamingQueryListenerBus;
import org.junit.jupiter.api.Test;

/** Runs that live on between their updates. */
class TriggersTest extends ClockedWorkspace {
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void portMetricsAndStatusOutlastUpdatesAndAFailedTableIsTriedAgain() throws IOException {
        defineOffline(LOG + "trigger: 1h");
        landRow(1);
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            awaitUpdates(run, 1);
            assertThat(status("log").get("state").asText()).isEqualTo("waiting");
            assertThat(get(metrics.resolve("/readyz")).statusCode()).isEqualTo(200);
            assertThat(silt("teardown").exits(2).err()).contains("is running");

            land("landing/2.json", "{broken");
            pass(HOUR);
            awaitUpdates(run, 2);
            assertThat(get(metrics.resolve("/healthz")).statusCode()).isEqualTo(200);
            assertThat(get(metrics.resolve("/readyz")).body()).isEqualTo("log: failed\n");
            assertThat(silt("status").exits(0).out())
                    .contains("failed", "Last success: 2030-01-01T19:00:00Z. Next update: 2030-01-01T21:00:00Z.");

            landRow(2);
            pass(HOUR);
            awaitUpdates(run, 3);
            assertThat(stored("log", "id")).containsExactly("1", "2");
            String scrape = get(metrics).body();
            assertThat(figure(scrape, "silt_changes_total{operation=\"upsert\",outcome=\"applied\",table=\"log\"}"))
                    .isEqualTo(2);
            assertThat(figure(scrape, "silt_updates_total{result=\"completed\"}"))
                    .isEqualTo(2);
            assertThat(figure(scrape, "silt_updates_total{result=\"failed\"}")).isEqualTo(1);
            assertThat(figure(scrape, "silt_table_up{table=\"log\"}")).isEqualTo(1);
            assertThat(figure(scrape, "silt_update_last_success_timestamp_seconds"))
                    .isEqualTo(clock.instant().getEpochSecond());
            assertThat(figure(scrape, "silt_update_next_timestamp_seconds"))
                    .isEqualTo(clock.instant().plus(HOUR).getEpochSecond());
            run.stop().exits(0);
        }
        assertThat(status("log").get("state").asText()).isEqualTo("stopped");

        landRow(3);
        try (Invocation run = silt("run")) {
            awaitUpdates(run, 0);
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            Invocation.eventually(() -> assertThat(get(metrics).body()).contains("silt_rows{table=\"log\"} 2.0"));
            run.stop().exits(0);
        }
        update().exits(0);
        assertThat(stored("log", "id")).containsExactly("1", "2", "3");
    }

    @Test
    void refreshOptionsApplyToTheFirstUpdateOnly() throws IOException {
        defineOffline(LOG + "  other: {streaming: SELECT * FROM STREAM(landing)}\ntrigger: 1h");
        landRow(1);
        try (Invocation run = silt("run")) {
            awaitUpdates(run, 1);
        }
        land("landing/1.json", "{\"id\": 10}");
        landRow(2);
        try (Invocation run = silt("run", "--refresh", "log", "--full-refresh", "log")) {
            awaitUpdates(run, 1);
            assertThat(stored("log", "id")).containsExactly("10", "2");
            assertThat(stored("other", "id")).containsExactly("1");

            land("landing/1.json", "{\"id\": 100}");
            pass(HOUR);
            awaitUpdates(run, 2);
            assertThat(stored("log", "id")).containsExactly("10", "2");
            assertThat(stored("other", "id")).containsExactly("1", "2");
        }
    }

    @Test
    void aFileGoesThroughTwoChainedPipelines() throws IOException {
        Path upstream = Files.writeString(
                folder.resolve("upstream.yaml"),
                "name: upstream\nstorage: bronze\nhttp: {port: 0}\ntrigger: {file_arrival: landing}\n" + LOG);
        defineOffline("""
                trigger: {table_update: log}
                sources: {log: {delta: {path: bronze/log}}}
                tables: {total: {materialized: SELECT sum(id) AS n FROM log}}
                """);
        try (Invocation first = new Invocation(Map.of(), clock, "run", upstream.toString());
                Invocation second = silt("run")) {
            awaitUpdates(second, 0);
            landRow(1);
            awaitUpdates(second, 1);
            landRow(2);
            awaitUpdates(second, 2);
            assertThat(stored("total", "n")).containsExactly("3");
            first.stop().exits(0);
            second.stop().exits(0);
        }
    }

    @Test
    void theEmbeddedBrokerTakesMessagesBetweenUpdates() throws IOException {
        defineOffline("""
                trigger: 1h
                sources: {cities: {kafka: {topic: cities, format: json}, schema: "id INT, city STRING, ts BIGINT"}}
                tables: {towns: {apply_changes: %s}}}
                """.formatted(FROM_CITIES));
        try (Invocation run = silt("run")) {
            awaitUpdates(run, 1);
            SharedBroker.send(run.wordAfter("listens on"), "cities", List.of(city(1, "Oslo", 1), city(2, "Lima", 1)));
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            Invocation.eventually(() -> assertThat(get(metrics))
                    .extracting(HttpResponse::body)
                    .asString()
                    .contains("silt_lag_messages{table=\"towns\"} 2.0"));

            pass(HOUR);
            awaitUpdates(run, 2);
            assertThat(stored("towns", "city")).containsExactly("Lima", "Oslo");
            assertThat(run.stop().exits(0).err()).containsOnlyOnce("listens on");
        }
    }

    @Test
    void updatesLeaveNoThreadBehind() throws IOException {
        define("trigger: 1h\ntables: {towns: {apply_changes: $CITIES}}}");
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        int updates = 12;
        try (Invocation run = silt("run")) {
            for (int update = 1; update < updates; update++) {
                awaitUpdates(run, update);
                send(city(update, "Oslo", 1));
                pass(HOUR);
            }
            awaitUpdates(run, updates);
            assertThat(stored("towns", "id")).hasSize(updates - 1);
            Invocation.eventually(() -> assertThat(Thread.getAllStackTraces().keySet().stream()
                            .filter(thread -> !before.contains(thread))
                            .collect(Collectors.groupingBy(
                                    thread -> thread.getName().replaceAll("\\d", ""), Collectors.counting())))
                    .allSatisfy((name, count) -> assertThat(count).as(name).isLessThan(updates - 1)));
        }
    }

    @Test
    void aQueryWithStateGoesOnAndLeavesNoListenerInSpark() throws IOException {
        defineOffline(LOG + "  parities: {streaming: SELECT DISTINCT id % 2 AS parity FROM STREAM(log)}\ntrigger: 1h");
        landRow(1);
        try (Invocation run = silt("run")) {
            awaitUpdates(run, 1);
            landRow(2);
            landRow(3);
            pass(HOUR);
            awaitUpdates(run, 2);
            assertThat(stored("parities", "parity")).containsExactly("0", "1");
            assertThat(SparkContext.getOrCreate().listenerBus().listeners())
                    .noneMatch(StreamingQueryListenerBus.class::isInstance);
        }
    }

    private static long figure(String scrape, String series) {
        return scrape.lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + series + " in " + scrape));
    }
}
