package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.service.metrics.Promtool;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LagTest extends GraphWorkspace {
    @Test
    void aFailedTableFallsBehindAlsoAcrossARestartAndOneThatPassesMessagesOverDoesNot() throws Exception {
        String tables = """
                tables:
                  strict: {apply_changes: $CITIES, delete_when: city = 'gone'}}
                  few: {streaming: SELECT * FROM STREAM(cities) WHERE id = 1, on_bad_record: quarantine}
                """;
        define(tables);
        send(city(1, "Oslo", 1), city(2, "gone", 1), city(3, "Lima", 1));
        Instant sent;
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            awaitValue(metrics, "silt_rows{table=\"strict\"}", 2);
            send("{broken");
            sent = Instant.now();
            awaitValue(metrics, "silt_table_state{state=\"failed\",table=\"strict\"}", 1);
            awaitValue(metrics, "silt_quarantined_total{table=\"few\"}", 1);

            send(city(4, "Pune", 1), city(5, "Kyiv", 1));

            awaitValue(metrics, "silt_lag_messages{table=\"strict\"}", 3);
            awaitValue(metrics, "silt_lag_messages{table=\"few\"}", 0);
            awaitValue(metrics, "silt_lag_seconds{table=\"few\"}", 0);
        }

        // With another key the table is not even opened.
        define(tables);
        Files.writeString(file, Files.readString(file).replace("keys: id", "keys: city"));
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            awaitValue(metrics, "silt_lag_messages{table=\"strict\"}", 3);
            awaitLagSince(sent, metrics, "strict");
            assertThat(get(metrics).body().lines())
                    .contains(
                            "silt_kafka_up 1.0",
                            "silt_rows{table=\"strict\"} 2.0",
                            "silt_tombstones{table=\"strict\"} 1.0",
                            "silt_version{table=\"strict\"} " + (double) versionOf("strict"),
                            "silt_rows{table=\"few\"} 1.0",
                            "silt_files{table=\"few\"} 1.0");
        }
    }

    @Test
    void aFailedTableOfFilesFallsBehindAndAnIdleOneKeepsUp() throws Exception {
        defineOffline("""
                sources:
                  landing: {files: {path: landing/, format: json}, schema: id INT}
                tables:
                  idle: {streaming: SELECT * FROM STREAM(landing)}
                  strict:
                    streaming: SELECT * FROM STREAM(landing)
                    expect: {positive: {check: id > 0, on_violation: fail}}
                """);
        land("landing/1.json", "{\"id\": -1}");
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            awaitValue(metrics, "silt_table_state{state=\"failed\",table=\"strict\"}", 1);
            Instant failed = Instant.now();

            Invocation.eventually(() -> {
                double elapsed = secondsSince(failed);
                assertThat(value(metrics, "silt_lag_seconds{table=\"idle\"}")).isLessThan(elapsed - 1);
            });
            awaitLagSince(failed, metrics, "strict");
            assertThat(get(metrics).body()).doesNotContain("silt_kafka_up");
        }
    }

    @Test
    void tablesFallBehindWhileKafkaDoesNotAnswer() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            define("tables: {towns: {apply_changes: $CITIES}}}");
            Files.writeString(
                    file,
                    Files.readString(file)
                            .replace(
                                    broker.address() + "\"",
                                    "127.0.0.1:" + silent.getLocalPort()
                                            + "\", properties: {request.timeout.ms: 300}"));
            try (Invocation run = silt("run")) {
                URI metrics = URI.create(run.wordAfter("Metrics are at"));
                Instant started = Instant.now();

                awaitValue(metrics, "silt_kafka_up", 0);
                awaitLagSince(started, metrics, "towns");
                assertThat(get(metrics.resolve("/api/overview")).body()).contains("Kafka does not answer");
            }
        }
    }

    @Test
    void aPausedTableKeepsItsFiguresAndFallsBehindAlsoAcrossARestart() throws Exception {
        define("""
                tables:
                  towns: {apply_changes: $CITIES}}
                  other: {apply_changes: $CITIES}}
                  census: {materialized: SELECT count(*) AS towns FROM towns}
                """);
        send(city(1, "Oslo", 1));
        Instant sent;
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            awaitValue(metrics, "silt_rows{table=\"towns\"}", 1);
            silt("pause", "towns").exits(0);
            send(city(2, "Lima", 1), city(3, "Pune", 1));
            sent = Instant.now();
            assertPausedSince(sent, metrics);
        }
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            Instant restarted = Instant.now();
            assertPausedSince(sent, metrics);
            // Its reader waits, and must raise no alert either.
            awaitValue(metrics, "silt_table_up{table=\"census\"}", 1);
            Invocation.eventually(() -> {
                double elapsed = secondsSince(restarted);
                assertThat(value(metrics, "silt_lag_seconds{table=\"census\"}")).isLessThan(elapsed - 2);
            });

            silt("resume", "towns").exits(0);

            awaitValue(metrics, "silt_rows{table=\"towns\"}", 3);
            awaitValue(metrics, "silt_table_up{table=\"towns\"}", 1);
            awaitValue(metrics, "silt_lag_messages{table=\"towns\"}", 0);
            awaitValue(metrics, "silt_lag_seconds{table=\"towns\"}", 0);
        }
    }

    private static void assertPausedSince(Instant sent, URI metrics) {
        awaitValue(metrics, "silt_table_state{state=\"paused\",table=\"towns\"}", 1);
        awaitValue(metrics, "silt_table_up{table=\"towns\"}", 0);
        awaitValue(metrics, "silt_rows{table=\"other\"}", 3);
        awaitValue(metrics, "silt_rows{table=\"towns\"}", 1);
        awaitValue(metrics, "silt_lag_messages{table=\"towns\"}", 2);
        awaitLagSince(sent, metrics, "towns");
        assertThat(get(metrics.resolve("/readyz")).statusCode()).isEqualTo(200);
    }

    @Test
    void aPauseBetweenUpdatesEndsTheFailureThatAlertsLookAt() throws Exception {
        define("trigger: 1h\ntables: {towns: {apply_changes: $CITIES}}}");
        send("{broken");
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            ClockedWorkspace.awaitUpdates(run, 1);
            awaitValue(metrics, "silt_table_state{state=\"failed\",table=\"towns\"}", 1);

            silt("pause", "towns").exits(0);

            awaitValue(metrics, "silt_table_state{state=\"paused\",table=\"towns\"}", 1);
            assertThat(get(metrics.resolve("/api/overview")).body()).contains("\"state\":\"paused\"");
            assertThat(get(metrics.resolve("/readyz")).statusCode()).isEqualTo(200);
        }
    }

    /** A lag that began later never gets there. */
    private static void awaitLagSince(Instant moment, URI metrics, String table) {
        Invocation.eventually(() -> {
            double lag = value(metrics, "silt_lag_seconds{table=\"" + table + "\"}");
            assertThat(lag).isGreaterThanOrEqualTo(secondsSince(moment) - 0.5).isGreaterThan(1);
        });
    }

    private static double secondsSince(Instant moment) {
        return Duration.between(moment, Instant.now()).toMillis() / 1000.0;
    }

    private static void awaitValue(URI metrics, String series, double expected) {
        Invocation.eventually(
                () -> assertThat(value(metrics, series)).as(series).isEqualTo(expected));
    }

    static double value(URI metrics, String series) {
        List<String> found = Promtool.find(
                "(?m)^" + Pattern.quote(series) + " (.*)", get(metrics).body());
        assertThat(found).as(series).hasSize(1);
        return Double.parseDouble(found.get(0));
    }
}
