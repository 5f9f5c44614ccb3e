package dev.silt.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The conformance cases from Kafka. Reads {@code ../shared}. */
class ConformanceTest extends Conformance {
    private final Map<JsonNode, String> topics = new HashMap<>();

    @Override
    void connect(JsonNode one, ObjectNode source, ObjectNode columns, ObjectNode flow) {
        if (isSnapshots(one)) {
            columns.put("snapshot", "int").put("begins", "boolean");
            flow.put("sequence_by", "snapshot")
                    .put("truncate_when", "begins")
                    .putArray("except_columns")
                    .add("snapshot")
                    .add("begins");
        }
        topics.put(one, broker.newTopic());
        source.putObject("kafka").put("topic", topics.get(one)).put("format", "json");
        flow.put("from", sourceOf(one));
    }

    /** On a topic, a whole snapshot is a truncate and then its rows, all at the snapshot's version. */
    @Override
    void deliver(JsonNode one, int batch, ArrayNode rows) {
        if (isSnapshots(one)) {
            rows.insertObject(0).put("begins", true);
            rows.forEach(row -> ((ObjectNode) row)
                    .set("snapshot", one.get("flow").get("snapshot_versions").get(batch)));
        }
        SharedBroker.send(
                broker.address(),
                topics.get(one),
                rows.valueStream().map(JsonNode::toString).toList());
    }

    @Override
    Map<String, List<JsonNode>> read(List<JsonNode> cases) {
        String query = cases.stream()
                .map(one ->
                        ("SELECT '%1$s' AS name, to_json(struct(*), map('ignoreNullFields', 'false', 'timestampFormat', \"yyyy-MM-dd'T'HH:mm:ssX\")) AS row"
                                        + " FROM (SELECT * EXCEPT (__cdc) FROM %1$s)")
                                .formatted(name(one)))
                .collect(Collectors.joining(" UNION ALL "));
        Map<String, List<JsonNode>> tables = new HashMap<>();
        for (String line :
                silt("sql", query, "--format", "jsonl").exits(0).out().lines().toList()) {
            JsonNode row = parse(line);
            tables.computeIfAbsent(name(row), table -> new ArrayList<>())
                    .add(parse(row.get("row").asText()));
        }
        return tables;
    }
}
