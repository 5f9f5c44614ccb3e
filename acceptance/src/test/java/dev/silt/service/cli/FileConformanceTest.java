package dev.silt.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.spec.model.FileSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The conformance cases from files, one for each batch. Reads {@code ../shared}. */
class FileConformanceTest extends Conformance {
    @Override
    void connect(JsonNode one, ObjectNode source, ObjectNode columns, ObjectNode flow) {
        source.putObject("files")
                .put("path", folder.resolve(sourceOf(one)).toString())
                .put("format", "json");
        flow.put(isSnapshots(one) ? "from_snapshot" : "from", sourceOf(one));
        // The cases know nothing of the column that every files source adds.
        if (!flow.has("columns")) {
            flow.withArrayProperty("except_columns").add(FileSource.RESCUED_DATA);
        }
    }

    @Override
    void deliver(JsonNode one, int batch, ArrayNode rows) throws IOException {
        land(
                sourceOf(one) + "/%02d.json".formatted(batch),
                rows.valueStream().map(JsonNode::toString).toArray(String[]::new));
    }

    /** Without Spark, which reads the same tables in {@link ConformanceTest}. */
    @Override
    Map<String, List<JsonNode>> read(List<JsonNode> cases) {
        return cases.stream()
                .map(Conformance::name)
                .collect(Collectors.toMap(
                        name -> name,
                        name -> dump(folder.resolve("lake").resolve(name)).stream()
                                .skip(1)
                                .map(GraphWorkspace::parse)
                                .toList()));
    }
}
