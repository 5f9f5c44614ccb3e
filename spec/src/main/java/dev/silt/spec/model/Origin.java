package dev.silt.spec.model;

import dev.silt.core.change.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The source table that a replicated table mirrors. The Delta table keeps it in its properties, which are part of the
 * storage format.
 */
public record Origin(String source, TableName table) {
    public static final String SOURCE = "silt.source";
    private static final String SCHEMA = SOURCE + ".schema";
    private static final String TABLE = SOURCE + ".table";
    private static final String KEYED = SOURCE + ".keyed";

    /** Empty for the properties of a table that is not replicated. */
    public static Optional<Origin> in(Map<String, String> properties) {
        return Optional.ofNullable(properties.get(SOURCE))
                .map(source -> new Origin(
                        source,
                        new TableName(properties.getOrDefault(SCHEMA, ""), properties.getOrDefault(TABLE, ""))));
    }

    /** Whether the source table had a key when these properties were written. */
    public static boolean isKeyed(Map<String, String> properties) {
        return !"false".equals(properties.get(KEYED));
    }

    public Map<String, String> toProperties() {
        return Map.of(SOURCE, source, SCHEMA, table.schema(), TABLE, table.table());
    }

    public Map<String, String> toProperties(boolean keyed) {
        Map<String, String> properties = new HashMap<>(toProperties());
        properties.put(KEYED, Boolean.toString(keyed));
        return properties;
    }

    @Override
    public String toString() {
        return source + "." + table;
    }
}
