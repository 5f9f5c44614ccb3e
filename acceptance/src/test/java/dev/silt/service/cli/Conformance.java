package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.apply.store.TableSummary;
import dev.silt.core.storage.StoragePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The cases, however their batches arrive. Reads {@code ../shared/conformance/cases.json}, and is skipped only where that is absent. */
abstract class Conformance extends GraphWorkspace {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Path CASES =
            Path.of(System.getProperty("silt.root")).resolveSibling("shared/conformance/cases.json");
    /** What the error for each refused case must mention, by the start of the case's own description of it. */
    private static final Map<String, String> ERRORS = Map.of(
            "null sequence",
            "its sequence",
            "null key",
            "its key",
            "tracked column",
            "track_history",
            "unknown tracked column",
            "track_history",
            "reserved column",
            "reserved",
            "sequence type",
            "no order");

    /** Completes a case's source and flow, which are as the case gives them. */
    abstract void connect(JsonNode one, ObjectNode source, ObjectNode columns, ObjectNode flow);

    abstract void deliver(JsonNode one, int batch, ArrayNode rows) throws IOException;

    /** The rows of each case's table, by its name. */
    abstract Map<String, List<JsonNode>> read(List<JsonNode> cases);

    /** All cases with a result run as the tables of one pipeline, which is started anew for each batch. */
    @TestFactory
    Stream<DynamicTest> casesWithAResult() throws IOException {
        List<JsonNode> cases = cases("expected");
        write(file, cases);
        for (int batch = 0;
                batch
                        < cases.stream()
                                .mapToInt(one -> one.get("batches").size())
                                .max()
                                .orElseThrow();
                batch++) {
            for (JsonNode one : cases) {
                produce(one, batch);
            }
            silt("run", "--once").exits(0);
        }
        Map<String, List<JsonNode>> tables = read(cases);
        return cases.stream()
                .map(one -> DynamicTest.dynamicTest(
                        name(one),
                        () -> assertThat(tables.getOrDefault(name(one), List.of()))
                                .containsExactlyInAnyOrderElementsOf(one.get("expected"))));
    }

    @TestFactory
    Stream<DynamicTest> casesWithAnError() throws IOException {
        return cases("expected_error").stream()
                .map(one -> DynamicTest.dynamicTest(name(one), () -> {
                    Path own = Files.createDirectory(folder.resolve(name(one))).resolve("pipeline.yaml");
                    write(own, List.of(one));
                    int last = one.get("batches").size() - 1;
                    for (int batch = 0; batch < last; batch++) {
                        produce(one, batch);
                        new Invocation("run", own.toString(), "--once").exits(0);
                    }
                    Optional<Long> rowsBefore = rowCount(own, one);
                    produce(one, last);
                    String expected = one.get("expected_error").asText();
                    Invocation run =
                            new Invocation("run", own.toString(), "--once").exits(expected.startsWith("null") ? 1 : 2);
                    assertThat(run.err())
                            .contains(ERRORS.entrySet().stream()
                                    .filter(error -> expected.startsWith(error.getKey()))
                                    .findFirst()
                                    .orElseThrow()
                                    .getValue());
                    assertThat(rowCount(own, one).orElse(0L)).isEqualTo(rowsBefore.orElse(0L));
                }));
    }

    private static Optional<Long> rowCount(Path pipeline, JsonNode one) {
        return TableSummary.read(StoragePath.of(pipeline.resolveSibling("lake")), name(one))
                .map(TableSummary::rows);
    }

    private static List<JsonNode> cases(String outcome) throws IOException {
        assumeTrue(Files.exists(CASES), "../shared is absent");
        List<JsonNode> cases = JSON.readTree(CASES.toFile())
                .valueStream()
                .filter(one -> one.has(outcome))
                .toList();
        assertThat(cases).isNotEmpty();
        return cases;
    }

    static String name(JsonNode one) {
        return one.get("name").asText();
    }

    private void write(Path pipeline, List<JsonNode> cases) throws IOException {
        ObjectNode root = JSON.createObjectNode().put("name", "conformance").put("storage", "lake");
        root.putObject("kafka").put("bootstrap_servers", broker.address());
        for (JsonNode one : cases) {
            ObjectNode columns = one.get("columns").deepCopy();
            ObjectNode flow = one.get("flow").deepCopy();
            ObjectNode source = root.withObjectProperty("sources").putObject(sourceOf(one));
            flow.remove(List.of("from_snapshot", "snapshot_versions"));
            connect(one, source, columns, flow);
            source.put(
                    "schema",
                    columns.propertyStream()
                            .map(column -> "`" + column.getKey() + "` "
                                    + column.getValue().asText())
                            .collect(Collectors.joining(", ")));
            root.withObjectProperty("tables").putObject(name(one)).set("apply_changes", flow);
        }
        Files.writeString(pipeline, root.toPrettyString());
    }

    static String sourceOf(JsonNode one) {
        return "in_" + name(one);
    }

    static boolean isSnapshots(JsonNode one) {
        return one.get("flow").has("from_snapshot");
    }

    private void produce(JsonNode one, int batch) throws IOException {
        if (one.get("batches").has(batch)) {
            deliver(one, batch, one.get("batches").get(batch).deepCopy());
        }
    }
}
