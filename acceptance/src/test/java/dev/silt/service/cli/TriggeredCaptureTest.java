package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.PostgresServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class TriggeredCaptureTest extends DatabaseWorkspace {
    private volatile Instant now = Instant.parse("2030-01-01T19:00:00Z");

    @Test
    void aSlotThatGrowsBetweenUpdatesIsReported() throws IOException, SQLException {
        InstantSource source = () -> now;
        clock = source.withZone(ZoneOffset.UTC);
        open(PostgresServer.shared());
        execute("CREATE TABLE orders (id int PRIMARY KEY)", "INSERT INTO orders VALUES (1)");
        replicate("", "public.orders: {}");
        Files.writeString(file, "trigger: 1h\n", StandardOpenOption.APPEND);
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            ClockedWorkspace.awaitUpdates(run, 1);
            // Each switch gives up the rest of a segment of 16 MB.
            for (int id = 2; id <= 7; id++) {
                execute("INSERT INTO orders VALUES (" + id + ")", "SELECT pg_switch_wal()");
            }
            now = now.plus(Duration.ofMinutes(1));
            run.wordAfter("MB of log for Silt until");
            assertThat(get(metrics).body())
                    .containsPattern("silt_capture_retained_bytes\\{source=\"db\"} [\\d.]+E[7-9]");
            assertThat(get(metrics.resolve("/readyz")).statusCode()).isEqualTo(200);

            now = now.plus(Duration.ofHours(1));
            ClockedWorkspace.awaitUpdates(run, 2);
            assertThat(stored("orders", "id")).hasSize(7);
            assertThat(get(metrics).body())
                    .contains(
                            "silt_capture_snapshot_rows_total{source=\"db\"} 1.0",
                            "silt_capture_changes_total{source=\"db\"} 6.0");
            run.stop().exits(0);
        }
    }
}
