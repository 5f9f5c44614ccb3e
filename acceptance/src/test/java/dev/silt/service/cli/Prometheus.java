package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.service.metrics.Promtool;
import dev.silt.table.Programs;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus on loopback, which scrapes one run as the job {@code silt} and evaluates the alert rules. */
final class Prometheus implements AutoCloseable {
    private static final String LISTENING = "msg=\"Listening on\".* address=(\\S+)";

    private final Process process;
    private final Path log;

    Prometheus(Path folder, URI target) throws IOException {
        Path config = Files.writeString(
                folder.resolve("prometheus.yaml"), """
                global: {scrape_interval: 2s, evaluation_interval: 2s}
                rule_files: ["%s"]
                scrape_configs: [{job_name: silt, static_configs: [{targets: ["%s"]}]}]
                """.formatted(Promtool.RULES, target.getAuthority()));
        log = folder.resolve("prometheus.log");
        process = new ProcessBuilder(
                        Programs.find("prometheus"),
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("prometheus"),
                        "--web.listen-address=127.0.0.1:0")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** The series that a query gives now. */
    List<JsonNode> query(String expression) throws IOException {
        Invocation.eventually(
                () -> assertThat(log).content().containsPattern(LISTENING).contains("Server is ready"));
        String address = Promtool.find(LISTENING, Files.readString(log)).get(0);
        JsonNode answer = GraphWorkspace.parse(Workspace.get(URI.create("http://" + address + "/api/v1/query?query="
                        + URLEncoder.encode(expression, StandardCharsets.UTF_8)))
                .body());
        assertThat(answer.get("status").asText())
                .as("%s gives %s", expression, answer)
                .isEqualTo("success");
        return answer.at("/data/result").valueStream().toList();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
