package dev.silt.capture.binlog;

import dev.silt.capture.binlog.server.ServerSession;
import dev.silt.capture.binlog.server.TableEntry;
import dev.silt.capture.binlog.sql.Tokens;
import dev.silt.core.change.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the foreign keys whose actions change rows. MariaDB's catalog hides those actions from a user who may only read. */
final class Cascades {
    private static final String WITH_FOREIGN_KEYS = """
            SELECT DISTINCT TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE
            WHERE TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME IS NOT NULL""";

    private Cascades() {}

    /** The names of each table's such keys. */
    static Map<TableName, List<String>> of(ServerSession session, List<TableName> tables) throws SQLException {
        Map<TableName, List<String>> found = new HashMap<>();
        for (String schema : tables.stream().map(TableName::schema).distinct().toList()) {
            for (List<String> row : session.rows(WITH_FOREIGN_KEYS, schema)) {
                TableName table = new TableName(schema, row.get(0));
                if (tables.contains(table)) {
                    found.put(table, in(definitionOf(session, table)));
                }
            }
        }
        return found;
    }

    private static String definitionOf(ServerSession session, TableName table) throws SQLException {
        try {
            return session.rows("SHOW CREATE TABLE " + TableEntry.quoted(table))
                    .get(0)
                    .get(1);
        } catch (SQLException failure) {
            // The table was dropped meanwhile, or is granted column by column.
            if (String.valueOf(failure.getSQLState()).startsWith("42")) {
                return "";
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
