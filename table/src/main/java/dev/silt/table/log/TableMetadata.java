package dev.silt.table.log;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructType;

/**
 * The protocol's {@code metaData} action, parsed once and shared by snapshots.
 *
 * @param json the action as the log has it
 */
record TableMetadata(
        JsonNode json,
        JsonNode schemaJson,
        StructType schema,
        List<String> partitionColumns,
        Map<String, String> properties) {
    static TableMetadata of(JsonNode json) {
        JsonNode schema = Json.parse(json.path("schemaString").asText());
        return new TableMetadata(
                json,
                schema,
                (StructType) SchemaJson.parse(schema, ""),
                Json.list(json.path("partitionColumns")),
                Json.map(json.path("configuration")));
    }

    boolean isOn(String property) {
        return Boolean.parseBoolean(properties.get(property));
    }
}
