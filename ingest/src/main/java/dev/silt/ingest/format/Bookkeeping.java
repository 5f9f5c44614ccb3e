package dev.silt.ingest.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.json.Fields;
import dev.silt.ingest.json.JsonObject;
import dev.silt.ingest.json.Member;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields and headers that ExtractNewRecordState adds to a row, with its default prefix. */
final class Bookkeeping {
    private static final String PREFIX = "__";
    private static final String SOURCE_PREFIX = "__source_";
    private static final int MAX_CACHED = 256;
    private static final Set<String> NAMES = Stream.of(
                    "op deleted ts_ms ts_us ts_ns id total_order data_collection_order dbz__physicaltableidentifier",
                    "version connector name snapshot db sequence schema table txid lsn xmin origin origin_lsn",
                    "server_id gtid file pos row thread query change_lsn commit_lsn event_serial_no",
                    "scn commit_scn lcr_position rs_id ssn redo_thread user_name row_id")
            .flatMap(names -> Stream.of(names.split(" ")))
            .map(name -> PREFIX + name)
            .collect(Collectors.toUnmodifiableSet());

    private final IdentityHashMap<JsonNode, JsonNode> rowSchemas = new IdentityHashMap<>();

    /** One thing that the transform can add, under the names that it can have. */
    record Fact(List<String> names) {
        static Fact of(String name) {
            return new Fact(List.of(PREFIX + name));
        }

        static Fact ofSource(String name) {
            return new Fact(List.of(PREFIX + name, SOURCE_PREFIX + name));
        }

        /** Empty when there is no such field. */
        private String inFields(@Nullable JsonObject row) throws IOException {
            for (int index = 0; row != null && index < names.size(); index++) {
                Member field = row.get(names.get(index));
                if (field != null) {
                    return field.text();
                }
            }
            return "";
        }

        /** Empty when there is neither a field nor a header. */
        String in(@Nullable JsonObject row, SourceRecord record) throws IOException {
            String text = inFields(row);
            for (int index = 0; text.isEmpty() && index < names.size(); index++) {
                byte[] header = record.headers().get(names.get(index));
                text = header == null ? "" : textOf(header);
            }
            return text;
        }

        /** Kafka Connect writes a header as plain text, or with a converter as JSON. */
        private static String textOf(byte[] header) throws IOException {
            String text = new String(header, StandardCharsets.UTF_8);
            if (text.startsWith("{") || text.startsWith("\"")) {
                Member json = Member.of("header", header);
                return json.isObject() ? new JsonObject(json.value()).text("payload") : json.text();
            }
            return text.equals("null") ? "" : text;
        }
    }

    static boolean isField(String name) {
        return name.startsWith(PREFIX)
                && (NAMES.contains(Fields.fold(name))
                        || name.startsWith(SOURCE_PREFIX)
                        || name.startsWith("__transaction_"));
    }

    /** The schema without those fields; one instance for one instance. */
    @Nullable
    JsonNode removedFrom(@Nullable JsonNode schema) {
        if (rowSchemas.size() > MAX_CACHED) {
            rowSchemas.clear();
        }
        return schema == null ? null : rowSchemas.computeIfAbsent(schema, Bookkeeping::rowSchemaOf);
    }

    private static JsonNode rowSchemaOf(JsonNode schema) {
        ObjectNode row = JsonNodeFactory.instance.objectNode().put("type", "struct");
        ArrayNode fields = row.putArray("fields");
        for (JsonNode field : schema.path("fields")) {
            if (!isField(field.path("field").asText())) {
                fields.add(field);
            }
        }
        return row;
    }
}
