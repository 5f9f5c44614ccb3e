package dev.silt.capture.binlog.server;

import dev.silt.core.change.TableName;
import dev.silt.spec.model.NamePattern;
import dev.silt.spec.model.TableChoice;
import io.debezium.config.Configuration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The chosen tables of a server. A pattern without a dot means the URL's database, as does no pattern at all.
 *
 * @param database empty if the URL names none
 */
public record Choice(String database, TableChoice tables) {
    private static final Set<String> SYSTEM = Set.of("mysql", "sys", "information_schema", "performance_schema");
    private static final String DATABASE = "silt.database";
    private static final String INCLUDED = "silt.included.";
    private static final String EXCLUDED = "silt.excluded.";

    public static Choice of(Configuration connector) {
        return new Choice(
                connector.getString(DATABASE, ""),
                new TableChoice(patterns(connector, INCLUDED), patterns(connector, EXCLUDED)));
    }

    /** Debezium's own lists ignore case, and cannot hold every name. */
    public Map<String, String> asProperties() {
        Map<String, String> properties = new HashMap<>(Map.of(DATABASE, database));
        tables.included().forEach(pattern -> properties.put(INCLUDED + properties.size(), pattern.toString()));
        tables.excluded().forEach(pattern -> properties.put(EXCLUDED + properties.size(), pattern.toString()));
        return properties;
    }

    public boolean includes(TableName table) {
        return mayInclude(table.schema())
                && tables.includes(table)
                && (tables.included().isEmpty()
                        || tables.included().stream()
                                .anyMatch(pattern -> reaches(pattern, table.schema()) && pattern.matches(table)));
    }

    /** Whether any table of that database can be chosen. */
    public boolean mayInclude(String schema) {
        return !SYSTEM.contains(schema)
                && (tables.included().isEmpty()
                        ? isOwn(schema)
                        : tables.included().stream().anyMatch(pattern -> reaches(pattern, schema)));
    }

    private boolean reaches(NamePattern pattern, String schema) {
        String text = pattern.toString();
        if (!text.contains(".")) {
            return isOwn(schema);
        }
        String start = pattern.hasWildcard() ? text.substring(0, text.indexOf('*')) : text;
        return start.startsWith(schema + ".") || (schema + ".").startsWith(start);
    }

    private boolean isOwn(String schema) {
        return database.isEmpty() || database.equals(schema);
    }

    private static List<NamePattern> patterns(Configuration connector, String prefix) {
        return connector.subset(prefix, false).asMap().values().stream()
                .map(NamePattern::new)
                .toList();
    }
}
