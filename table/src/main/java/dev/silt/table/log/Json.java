package dev.silt.table.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The log's JSON, as trees: they keep fields that Silt does not know. */
final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {}

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    static @Nullable String text(JsonNode parent, String field) {
        return parent.path(field).textValue();
    }

    static List<String> list(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** The entries whose value is not null. */
    static Map<String, String> map(JsonNode object) {
        Map<String, String> entries = new LinkedHashMap<>();
        object.forEachEntry((key, value) -> {
            if (!value.isNull()) {
                entries.put(key, value.isValueNode() ? value.asText() : value.toString());
            }
        });
        return Collections.unmodifiableMap(entries);
    }

    static ObjectNode object(Map<String, ? extends @Nullable String> entries) {
        ObjectNode object = object();
        entries.forEach(object::put);
        return object;
    }

    /** One line of a commit, or one row of a checkpoint. */
    static ObjectNode action(String kind, JsonNode body) {
        return object().set(kind, body);
    }
}
