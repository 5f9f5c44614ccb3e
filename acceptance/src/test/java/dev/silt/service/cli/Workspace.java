package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.silt.table.TestJvm;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A test's pipeline file, its topics, and the commands run on it. */
@ExtendWith(SharedBroker.Resolver.class)
abstract class Workspace {
    /** The start of a flow over the source {@code cities}; a test adds keys and the closing brace. */
    static final String FROM_CITIES = "{from: cities, keys: id, sequence_by: ts";

    final Map<String, String> environment = new HashMap<>();
    Clock clock = Clock.systemUTC();
    SharedBroker broker;
    Path folder;
    Path file;
    String topic;

    @BeforeEach
    void prepare(SharedBroker shared, @TempDir Path scratch) {
        broker = shared;
        folder = scratch;
        file = scratch.resolve("pipeline.yaml");
        topic = shared.newTopic();
    }

    /** Writes a pipeline with the source {@code cities}. The text may go on with more sources, and then has the tables. */
    void define(String rest) throws IOException {
        Files.writeString(file, """
                name: test
                storage: lake
                http: {port: 0}
                kafka: {bootstrap_servers: "%s"}
                sources:
                  cities: {kafka: {topic: %s, format: json}, schema: "id INT, city STRING, ts BIGINT"}
                """.formatted(broker.address(), topic) + rest.replace("$CITIES", FROM_CITIES));
    }

    static String city(int id, String name, long sequence) {
        return "{\"id\": %d, \"city\": \"%s\", \"ts\": %d}".formatted(id, name, sequence);
    }

    void send(String... messages) {
        SharedBroker.send(broker.address(), topic, List.of(messages));
    }

    Invocation silt(String command, String... arguments) {
        return new Invocation(
                Map.copyOf(environment),
                clock,
                Stream.concat(Stream.of(command, file.toString()), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    /** {@code silt run} in a JVM of its own, which writes to the files {@code out} and {@code err}. */
    ProcessBuilder runAsProcess() {
        return new ProcessBuilder(TestJvm.command(
                        List.of("-Xmx1g", "-Djava.io.tmpdir=" + folder), Silt.class, "run", file.toString()))
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(Redirect.appendTo(folder.resolve("err").toFile()));
    }

    /** The rows of a query, as CSV lines. */
    List<String> rows(String query) {
        return silt("sql", query, "--format", "csv")
                .exits(0)
                .out()
                .lines()
                .skip(1)
                .toList();
    }

    JsonNode status(String table) throws IOException {
        return new ObjectMapper()
                .readTree(silt("status", "--format", "json").exits(0).out())
                .get("tables")
                .valueStream()
                .filter(status -> status.get("table").asText().equals(table))
                .findFirst()
                .orElseThrow(() -> new AssertionError("status does not list " + table));
    }

    static HttpResponse<String> get(URI address) {
        return HttpClient.newHttpClient()
                .sendAsync(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    void awaitStatus(String table, String field, Object expected) {
        Invocation.eventually(() -> assertThat(status(table).get(field).asText())
                .as("%s", status(table))
                .isEqualTo(expected.toString()));
    }
}
