package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class MonitoringTest extends Workspace {

    @Test
    void metricsAndHealthFollowTheTables() throws Exception {
        define("""
                tables:
                  strict: {apply_changes: $CITIES}}
                  towns: {apply_changes: $CITIES, delete_when: city = 'gone', on_bad_record: quarantine}}
                """);
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            send(city(1, "Oslo", 5), city(2, "Lima", 5));
            awaitStatus("towns", "rows", 2);
            Invocation.eventually(() ->
                    assertThat(get(metrics.resolve("/readyz")).statusCode()).isEqualTo(200));

            send(city(1, "Bergen", 4), city(2, "gone", 6), "{broken");
            Invocation.eventually(() -> assertThat(get(metrics).body().lines())
                    .contains(
                            "silt_changes_total{operation=\"upsert\",outcome=\"applied\",table=\"towns\"} 2.0",
                            "silt_changes_total{operation=\"upsert\",outcome=\"stale\",table=\"towns\"} 1.0",
                            "silt_changes_total{operation=\"delete\",outcome=\"applied\",table=\"towns\"} 1.0",
                            "silt_quarantined_total{table=\"towns\"} 1.0",
                            "silt_rows{table=\"towns\"} 1.0",
                            "silt_lag_messages{table=\"towns\"} 0.0",
                            "silt_table_up{table=\"towns\"} 1.0",
                            "silt_table_up{table=\"strict\"} 0.0"));
            String scrape = get(metrics).body();
            assertThat(scrape)
                    .containsPattern("silt_commit_seconds_count.*towns\"} [1-9]")
                    .containsPattern("silt_freshness_seconds_count.*towns\"} [1-9]");
            // A pipeline of 500 tables has 500 times as many.
            assertThat(scrape.lines().filter(line -> line.contains("table=\"towns\"")))
                    .hasSizeLessThanOrEqualTo(50);
            assertThat(get(metrics.resolve("/healthz")).statusCode()).isEqualTo(200);
            assertThat(get(metrics.resolve("/readyz")))
                    .returns(503, HttpResponse::statusCode)
                    .returns("strict: failed\n", HttpResponse::body);
            run.stop().exits(1);
        }
    }

    @Test
    void aPortThatIsNamedAndTakenRefusesTheRunButNotASingleUpdate() throws IOException {
        define("tables: {towns: {apply_changes: $CITIES}}}");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(file, Files.readString(file).replace("port: 0", "port: " + taken.getLocalPort()));
            assertThat(silt("run").exits(2).err()).contains("http.port");
            silt("run", "--once").exits(0);
        }
    }
}
