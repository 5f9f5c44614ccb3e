package dev.silt.service.cli;

import static dev.silt.service.metrics.Promtool.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.capture.PostgresServer;
import dev.silt.service.metrics.Promtool;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A real process that has something for every panel, as its operator sees it: in Prometheus, and in its JSON log. */
class PrometheusTest extends DatabaseWorkspace {
    private static final String SALT = "hunter\"2";

    private int round;

    @Test
    void theDashboardTheRulesAndTheManualFitWhatIsServed() throws Exception {
        definePipeline();
        ProcessBuilder command = runAsProcess();
        command.environment()
                .putAll(Map.of("SILT_LOG_FORMAT", "json", "SILT_LIBRARY_LOG_LEVEL", "info", "PII_SALT", SALT));
        Process silt = command.start();
        try {
            Invocation.eventually(() -> assertThat(log()).contains("/metrics"));
            URI metrics = URI.create(find("Metrics are at ([^\"]+)", log()).get(0));
            try (Prometheus prometheus = new Prometheus(folder, metrics)) {
                assertEveryPanelHasData(prometheus);
                Invocation.eventually(() -> assertThat(prometheus.query("ALERTS{alertname='SiltTableFailed'}"))
                        .extracting(alert -> alert.at("/metric/table").asText())
                        .containsExactly("strict"));
            }
            assertASnapshotShowsWhatIsLeft(metrics);
            assertScrapeIsAsDocumented(get(metrics).body());
            Invocation.eventually(() -> assertThat(log()).contains("faulty is opened again"));

            silt.destroy();
            assertThat(silt.onExit()).succeedsWithin(Invocation.PATIENCE);
            assertLogIsJson();
        } finally {
            silt.destroyForcibly().waitFor();
        }
    }

    @Test
    void theManualListsTheMetricsOfATriggeredRun() throws IOException {
        defineOffline("""
                trigger: 1h
                sources: {landing: {files: {path: landing/, format: json}, schema: id INT}}
                tables: {ids: {streaming: SELECT * FROM STREAM(landing)}}
                """);
        land("landing/1.json", "{\"id\": 1}");
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            Invocation.eventually(() -> assertThat(get(metrics).body().lines())
                    .contains("silt_updates_total{result=\"completed\"} 1.0", "silt_update_failed 0.0"));

            Promtool.assertServedAsDocumented(get(metrics).body(), metric -> metric.startsWith("silt_update"));
        }
    }

    private void definePipeline() throws IOException, SQLException {
        open(PostgresServer.shared());
        execute("CREATE TABLE stock (id int PRIMARY KEY)");
        replicate("", "public.stock: {scd_type: 2}");
        Files.writeString(
                file,
                Files.readString(file).replace("sources:\n", """
                sources:
                  cities: {kafka: {topic: %s, format: json}, schema: "id INT, city STRING, ts BIGINT"}
                """.formatted(topic))
                        + """
                tables:
                  strict: {apply_changes: $CITIES}}
                  towns:
                    apply_changes: $CITIES, delete_when: city = 'gone', on_bad_record: quarantine}
                    expect: {named: {check: city <> '', on_violation: drop}}
                  counts: {materialized: SELECT count(*) AS towns FROM towns}
                  faulty: {materialized: "SELECT reflect('java.lang.Integer', 'parseInt', '${PII_SALT}') AS x"}
                sinks:
                  news: {kafka: {topic: %s}, changes: towns}
                """.replace("$CITIES", FROM_CITIES).formatted(broker.newTopic()));
    }

    /** A rate needs changes between two scrapes, so they keep coming. */
    private void assertEveryPanelHasData(Prometheus prometheus) throws IOException {
        String dashboard = Files.readString(Promtool.ROOT.resolve("helm/silt/files/dashboard.json"))
                .replace("$job", "silt")
                .replace("$table", ".*")
                .replaceAll("\\$__(rate_interval|range)", "10m");
        List<String> queries = new ArrayList<>(parse(dashboard).findValuesAsText("expr"));
        parse(dashboard)
                .at("/templating/list")
                .findValuesAsText("query")
                .forEach(variable -> queries.addAll(find("label_values\\((.*), \\w+\\)", variable)));
        assertThat(queries).hasSizeGreaterThan(parse(dashboard).get("panels").size());

        await().atMost(Invocation.PATIENCE).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
            round++;
            send(
                    city(round, "Oslo", 1),
                    city(round, "Lima", 1),
                    city(-round, "gone", 1),
                    city(0, "", round),
                    "{broken");
            execute("INSERT INTO stock VALUES (" + round + ")");
            assertThat(queries)
                    .allSatisfy(query -> assertThat(prometheus.query(query))
                            .as(query)
                            .isNotEmpty()
                            .noneMatch(series -> series.at("/value/1").asText().equals("NaN")));
        });
    }

    /** A snapshot waits for the transactions that are writing. */
    private void assertASnapshotShowsWhatIsLeft(URI metrics) throws SQLException {
        try (Connection writer = server.connect(database);
                Statement statement = writer.createStatement()) {
            statement.execute("BEGIN; INSERT INTO stock VALUES (0)");
            execute(
                    "CREATE TABLE large (id int PRIMARY KEY); INSERT INTO large SELECT generate_series(1, 700)",
                    "ANALYZE large");
            Invocation.eventually(() -> assertThat(find(
                            "remaining_rows\\{source=\"db\"} (.*)", get(metrics).body()))
                    .singleElement()
                    .satisfies(rows -> assertThat(Double.valueOf(rows)).isGreaterThanOrEqualTo(700)));
        }
        Invocation.eventually(() -> assertThat(get(metrics).body().lines())
                .contains(
                        "silt_rows{table=\"large\"} 700.0", "silt_capture_snapshot_remaining_rows{source=\"db\"} 0.0"));
    }

    private void assertScrapeIsAsDocumented(String scrape) throws IOException {
        assertThat(scrape).doesNotContain("NaN", "hunter", database.password());
        Promtool.assertServedAsDocumented(scrape, metric -> !metric.matches("silt_(update|role).*"));
    }

    private void assertLogIsJson() throws IOException {
        assertThat(log()).doesNotContain("hunter", database.password());
        assertThat(folder.resolve("out")).isEmptyFile();
        // The JVM itself names the options that it has taken from the environment.
        List<JsonNode> lines = log().lines()
                .filter(line -> !line.contains("Picked up "))
                .map(GraphWorkspace::parse)
                .toList();
        assertThat(lines)
                .allMatch(
                        line -> Stream.of("time", "level", "logger", "message").allMatch(line::hasNonNull))
                .anyMatch(line -> line.get("logger").asText().startsWith("org.apache.kafka"))
                .anyMatch(line -> line.path("stack_trace").asText().contains("For input string: \"${PII_SALT}\""))
                .anyMatch(line -> line.path("table").asText().equals("strict")
                        && line.get("level").asText().equals("ERROR"));
    }

    /** It may end in the middle of a character. */
    private String log() throws IOException {
        return new String(Files.readAllBytes(folder.resolve("err")), StandardCharsets.UTF_8);
    }
}
