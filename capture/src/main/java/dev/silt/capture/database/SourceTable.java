package dev.silt.capture.database;

import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as the database's catalog describes it.
 *
 * @param keyColumns the fields of Debezium's message key; none if no key can be relied on
 * @param identity changes when rows may have come or gone without events: a table made anew, a partition detached
 * @param obstacle why it cannot be captured, with the SQL that mends that
 * @param warnings what the log will not show of it, each with what to do
 */
public record SourceTable(
        TableName name,
        List<Column> columns,
        List<String> keyColumns,
        String identity,
        @Nullable UserError obstacle,
        List<String> warnings) {

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public SourceTable obstructedBy(UserError why) {
        return new SourceTable(name, columns, keyColumns, identity, why, warnings);
    }

    /**
     * A column of the table.
     *
     * @param encoding changes when stored values may have changed without events, and not for a mere widening
     * @param startsNull whether the rows that were there when it was added hold null
     */
    public record Column(String name, String encoding, boolean startsNull) {}
}
