package dev.silt.capture.binlog;

import dev.silt.capture.binlog.server.ServerSession;
import dev.silt.capture.binlog.server.TableEntry;
import dev.silt.capture.binlog.sql.Tokens;
import dev.silt.capture.binlog.value.Kind;
import dev.silt.capture.binlog.value.ValueType;
import dev.silt.capture.database.SourceTable;
import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes tables for capture, with what stands in the way of each and what its log will not show. */
final class TableCheck {

    private final String account;
    private final Map<TableName, List<String>> cascades;

    private TableCheck(String account, Map<TableName, List<String>> cascades) {
        this.account = account;
        this.cascades = cascades;
    }

    static List<SourceTable> of(ServerSession session, List<TableEntry> tables, Cascades cascades) throws SQLException {
        TableCheck check = new TableCheck(
                Grants.account(session),
                cascades.of(session, tables.stream().map(TableEntry::name).toList()));
        return tables.stream().map(check::describe).toList();
    }

    static UserError unreadable(TableName table, String account) {
        return new UserError(
                "The user may not read all of " + table,
                "Run: GRANT SELECT ON " + TableEntry.quoted(table) + " TO " + account + ";");
    }

    /** The stream tells of all that replaces rows or narrows a column, so identity and encodings have little to say. */
    static List<SourceTable.Column> columnsOf(TableEntry table) {
        return table.columns().stream()
                .map(column -> new SourceTable.Column(
                        column.name(),
                        column.expression(),
                        column.nullable()
                                && !column.hasDefault()
                                && column.expression().isEmpty()))
                .toList();
    }

    private List<String> warningsOf(TableName table) {
        return cascades.getOrDefault(table, List.of()).stream()
                .map(constraint -> "The foreign key " + constraint + " of " + table
                        + " cascades, and the server does not log the rows that a"
                        + " cascade changes. 'silt verify' finds such rows, and 'silt resync' mends them.")
                .toList();
    }

    private SourceTable describe(TableEntry table) {
        return new SourceTable(
                table.name(), columnsOf(table), table.key(), "", obstacleOf(table), warningsOf(table.name()));
    }

    private @Nullable UserError obstacleOf(TableEntry table) {
        String alter = "Leave it out with exclude_tables, or run: ALTER TABLE " + TableEntry.quoted(table.name());
        if (table.columns().isEmpty() || !table.columns().stream().allMatch(TableEntry.ColumnEntry::readable)) {
            return unreadable(table.name(), account);
        }
        if (!table.engine().equals("InnoDB")) {
            return new UserError(
                    table.name() + " uses the engine " + table.engine() + ", which has no consistent reads",
                    alter + " ENGINE = InnoDB;");
        }
        if (table.type().equals("SYSTEM VERSIONED")) {
            return new UserError(
                    table.name() + " is system-versioned, so its log mixes history with current rows",
                    alter + " DROP SYSTEM VERSIONING;");
        }
        for (TableEntry.ColumnEntry column : table.columns()) {
            ValueType type = ValueType.of(column.definition());
            String problem = "Column " + column.name() + " of " + table.name();
            String modify = alter + " MODIFY " + Tokens.quoted(column.name());
            if (!type.isSupported() && type.kind() != Kind.UNKNOWN) {
                return new UserError(
                        problem + " has the character set " + column.charset() + ", which Silt cannot decode",
                        alter + " CONVERT TO CHARACTER SET utf8mb4;");
            }
            // MariaDB notes compression and old formats of times in a comment.
            if (!type.isSupported() || (type.labels().isEmpty() && column.type().contains("/*"))) {
                return new UserError(
                        problem + " has the type " + column.type() + ", which Silt cannot read from the log",
                        modify + " with a plain type.");
            }
            if (column.charset().matches("utf8mb4|utf16.*|utf32")
                    && type.labels().stream().anyMatch(label -> label.contains("?"))) {
                return new UserError(
                        problem + " has a label that the catalog shows with '?', as it does any emoji",
                        modify + " as VARCHAR, or with CHARACTER SET utf8mb3 if the '?' is real.");
            }
        }
        return null;
    }
}
