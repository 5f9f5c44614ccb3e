package dev.silt.ingest.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.framing.RegistryTopic;
import dev.silt.ingest.registry.MockRegistry;
import dev.silt.spec.model.Format;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Turns other projects' messages into binary Avro. It reads them from the folder shared/samples beside the checkout. */
class AvroSamplesTest {
    private static final Path SAMPLES =
            Path.of(System.getProperty("silt.root")).resolveSibling("shared").resolve("samples");
    private static final ObjectMapper JSON = new ObjectMapper();

    @AutoClose
    private final MockRegistry registry = new MockRegistry();

    private final RegistryTopic topic = new RegistryTopic(Format.DEBEZIUM_AVRO, registry.settings(), null);
    private int records;

    @BeforeEach
    void requireSamples() {
        assumeTrue(Files.isDirectory(SAMPLES), SAMPLES + " is absent");
    }

    @Test
    void aCompactedTopicWhoseDeleteIsOnlyATombstone() throws IOException {
        List<String[]> lines = Files.readAllLines(SAMPLES.resolve("risingwave/debezium_compact_avro_json.1")).stream()
                .map(line -> line.split("\\^"))
                .toList();
        AvroWriter keys = AvroWriter.of(registry, lines.get(0)[0]);
        AvroWriter values = AvroWriter.of(registry, lines.get(0)[1]);
        for (String[] line : lines.subList(1, lines.size())) {
            topic.keyed(keys.message(line[0]), line.length == 1 ? null : values.message(line[1]));
        }

        Map<Object, String> state = new TreeMap<>();
        List<Change> changes = topic.deliver().changes();
        for (Change change : changes) {
            Map<String, Object> row = RecordingSink.valuesOf(change);
            state.compute(row.get("order_id"), (key, old) -> change.operation() == Operation.DELETE ? null : "" + row);
        }

        assertThat(state.values())
                .containsExactly(
                        "{order_id=2, order_date=1558430840001, customer_name=Alice, price=null, product_id=2, order_status=1}",
                        "{order_id=3, order_date=1558430840002, customer_name=Alice, price=null, product_id=2, order_status=1}");
        assertThat(changes)
                .hasSize(5)
                .allMatch(change -> change.shape().keyColumns().equals(List.of("order_id")));
        assertThat(changes.get(3).position()).isNotNull();
    }

    @Test
    void everyMysqlTypeArrivesAsItDoesInJson() throws IOException {
        List<byte[]> lines = Files.readAllLines(
                        SAMPLES.resolve("paimon/debezium-avro/table/schema/alltype/debezium-avro-data-1.txt"))
                .stream()
                .filter(line -> line.startsWith("{"))
                .map(line -> line.getBytes(StandardCharsets.UTF_8))
                .toList();
        RegistryTopic asJson = new RegistryTopic(Format.DEBEZIUM_JSON, registry.settings(), null);
        for (int line = 0; line < lines.size(); line += 2) {
            asJson.keyed(lines.get(line), lines.get(line + 1));
            topic.keyed(converted(lines.get(line)), converted(lines.get(line + 1)));
        }

        RecordingSink sink = topic.deliver();
        RecordingSink expected = asJson.deliver();

        assertThat(sink.rows()).hasSize(2).isEqualTo(expected.rows());
        assertThat(sink.rows().get(0)).contains("_id=1, pt=1.1", "_datetime6=2023-03-23T14:30:05.123456Z");
        assertThat(sink.changes().get(0).shape())
                .isEqualTo(expected.changes().get(0).shape());
    }

    /** Does what Connect's Avro converter does with a wrapped JSON message. */
    private byte[] converted(byte[] wrapped) throws IOException {
        JsonNode message = JSON.readTree(wrapped);
        AvroWriter writer = AvroWriter.of(
                registry,
                new Schema.Parser().parse(schemaOf(message.get("schema")).toString()));
        return MockRegistry.framed(writer.id(), writer.encode(datumOf(message.get("payload"), writer.schema()), false));
    }

    private JsonNode schemaOf(JsonNode connect) {
        String type = connect.get("type").asText();
        ObjectNode avro = JSON.createObjectNode();
        switch (type) {
            case "struct" -> {
                ArrayNode fields =
                        avro.put("type", "record").put("name", "R" + records++).putArray("fields");
                connect.get("fields")
                        .forEach(field -> fields.addObject()
                                .put("name", field.get("field").asText())
                                .set("type", schemaOf(field)));
            }
            case "int8", "int16" -> avro.put("type", "int").put("connect.type", type);
            case "int32" -> avro.put("type", "int");
            case "int64" -> avro.put("type", "long");
            default -> avro.put("type", type);
        }
        Stream.of("name", "parameters")
                .filter(connect::has)
                .forEach(key -> avro.set("connect." + key, connect.get(key)));
        return connect.path("optional").asBoolean()
                ? JSON.createArrayNode().add("null").add(avro)
                : avro;
    }

    private static @Nullable Object datumOf(JsonNode json, Schema schema) throws IOException {
        return switch (schema.getType()) {
            case UNION ->
                json.isNull() || json.isMissingNode()
                        ? null
                        : datumOf(json, schema.getTypes().get(1));
            case RECORD -> {
                GenericData.Record record = new GenericData.Record(schema);
                for (Schema.Field field : schema.getFields()) {
                    record.put(field.pos(), datumOf(json.path(field.name()), field.schema()));
                }
                yield record;
            }
            case BYTES -> ByteBuffer.wrap(json.binaryValue());
            case STRING -> json.textValue();
            case BOOLEAN -> json.booleanValue();
            case INT -> json.intValue();
            case LONG -> json.longValue();
            case FLOAT -> json.floatValue();
            default -> json.doubleValue();
        };
    }
}
