package dev.silt.capture.binlog;

import com.google.common.collect.Maps;
import dev.silt.capture.binlog.server.ServerSession;
import dev.silt.capture.binlog.server.TableEntry;
import dev.silt.capture.binlog.sql.Tokens;
import dev.silt.core.change.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the foreign keys whose actions change rows. MariaDB's catalog hides those actions from a user who may only read. */
final class Cascades {
    private static final String WITH_FOREIGN_KEYS = """
            SELECT TABLE_NAME, CONSTRAINT_NAME FROM information_schema.KEY_COLUMN_USAGE
            WHERE TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME IS NOT NULL""";

    /** The catalog is polled, so a table's definition is read again only when its foreign keys have other names. */
    private Map<TableName, Known> known = Map.of();

    private record Known(Set<String> keys, List<String> cascading) {}

    /** The names of each table's such keys. */
    Map<TableName, List<String>> of(ServerSession session, List<TableName> tables) throws SQLException {
        Map<TableName, Set<String>> keys = new HashMap<>();
        for (String schema : tables.stream().map(TableName::schema).distinct().toList()) {
            session.rows(WITH_FOREIGN_KEYS, schema)
                    .forEach(row -> keys.computeIfAbsent(new TableName(schema, row.get(0)), absent -> new HashSet<>())
                            .add(row.get(1)));
        }
        Map<TableName, Known> found = new HashMap<>();
        for (TableName table : tables) {
            Set<String> names = keys.get(table);
            Known before = known.get(table);
            if (before != null && before.keys().equals(names)) {
                found.put(table, before);
            } else if (names != null) {
                definitionOf(session, table)
                        .ifPresent(definition -> found.put(table, new Known(names, in(definition))));
            }
        }
        known = found;
        return Maps.transformValues(found, Known::cascading);
    }

    private static Optional<String> definitionOf(ServerSession session, TableName table) throws SQLException {
        try {
            return Optional.of(session.rows("SHOW CREATE TABLE " + TableEntry.quoted(table))
                    .get(0)
                    .get(1));
        } catch (SQLException failure) {
            // The table was dropped meanwhile, or is granted column by column.
            if (String.valueOf(failure.getSQLState()).startsWith("42")) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    private static List<String> in(String definition) {
        Set<String> keys = new LinkedHashSet<>();
        String constraint = "";
        for (Tokens tokens = new Tokens(definition); tokens.hasNext(); ) {
            if (tokens.take("CONSTRAINT")) {
                constraint = tokens.next();
            } else if (!tokens.take("ON")) {
                tokens.next();
            } else if (tokens.take("DELETE", "UPDATE") && tokens.isAt("CASCADE", "SET")) {
                keys.add(constraint);
            }
        }
        return List.copyOf(keys);
    }
}
