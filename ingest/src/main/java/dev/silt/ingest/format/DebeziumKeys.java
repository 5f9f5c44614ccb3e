package dev.silt.ingest.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.ingest.framing.Framing;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.JsonObject;
import dev.silt.ingest.order.TableNames;
import dev.silt.ingest.value.RowReader;
import dev.silt.ingest.value.RowValues;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.NamePattern;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Debezium's message keys, to which rerouting may have added a field that names the table and is no column. */
final class DebeziumKeys {
    static final String PHYSICAL_TABLE = "__dbz__physicalTableIdentifier";

    private final Framing framing;
    private final boolean keepsPhysicalTable;
    private List<String> given = List.of();
    private List<String> columns = List.of();
    private boolean rerouted;

    /** Merged shards may have equal keys, so there the field stays, and the table must name keys that are unique. */
    DebeziumKeys(KafkaSource source, Framing framing) {
        this.framing = framing;
        List<NamePattern> included = source.tables().included();
        this.keepsPhysicalTable = source.table() == null
                && Router.chooses(source)
                && (included.size() != 1 || included.get(0).hasWildcard());
    }

    /** Null unless the key is an object with fields; {@link #columns} then gives them. */
    @Nullable
    Document of(SourceRecord record) {
        Document key = framing.key(record);
        if (key != null && !given.equals(framing.keyNames())) {
            given = framing.keyNames();
            rerouted = given.contains(PHYSICAL_TABLE);
            columns = given.stream()
                    .filter(name -> keepsPhysicalTable || !name.equals(PHYSICAL_TABLE))
                    .toList();
        }
        return key;
    }

    List<String> columns() {
        return columns;
    }

    /** Reads the key that was last asked for. */
    void read(Document key, RowReader rows, RowValues into) throws IOException {
        rows.forKeys().read(rerouted ? new JsonObject(key).without(PHYSICAL_TABLE::equals) : key, into);
    }

    /** The table's topic before it was rerouted, or else empty. */
    String physicalTable(@Nullable Document key) throws IOException {
        return key != null && rerouted ? new JsonObject(key).text(PHYSICAL_TABLE) : "";
    }

    /** Null unless the key says more than the topic's name does. */
    @Nullable
    TableName tableOf(SourceRecord record) throws IOException {
        Document key = of(record);
        String physical = physicalTable(key);
        return physical.isEmpty() ? namedBySchema(key, ".Key", record) : TableNames.ofTopic(physical);
    }

    static @Nullable TableName namedBySchema(@Nullable Document document, String suffix, SourceRecord record) {
        JsonNode schema = document == null ? null : document.schema();
        String name = schema == null ? "" : schema.path("name").asText();
        if (!name.endsWith(suffix)) {
            return null;
        }
        String topic = name.substring(0, name.length() - suffix.length());
        // Rerouting names the schemas after the new topic.
        return topic.equals(record.topic()) || TableNames.adjusted(topic).equals(TableNames.adjusted(record.topic()))
                ? null
                : TableNames.ofTopic(topic);
    }
}
