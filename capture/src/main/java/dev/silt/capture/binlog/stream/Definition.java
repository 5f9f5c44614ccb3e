package dev.silt.capture.binlog.stream;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import dev.silt.capture.binlog.server.TableEntry;
import dev.silt.capture.binlog.value.ValueType;
import io.debezium.relational.Attribute;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableEditor;
import java.util.List;

/** A table as it is at one place in the log. */
record Definition(Table table, List<ValueType> types) {
    private static final String GUESSED = "guessed";

    static Definition of(Table table) {
        return new Definition(table, table.columns().stream().map(ValueType::of).toList());
    }

    /** Marked, since the parser may be wrong. It takes a unique column for a key, and lets a key's column be null. */
    static Definition guessed(Table parsed, List<String> keyBefore) {
        TableEditor table = parsed.edit()
                .addAttribute(Attribute.editor().name(GUESSED).value(true).create());
        if (parsed.primaryKeyColumnNames().equals(keyBefore)) {
            parsed.primaryKeyColumns()
                    .forEach(column ->
                            table.addColumn(column.edit().optional(false).create()));
        } else if (parsed.primaryKeyColumns().stream().anyMatch(Column::isOptional)) {
            table.setPrimaryKeyNames(List.of());
        }
        return of(table.create());
    }

    boolean isGuessed() {
        return table.attributeWithName(GUESSED) != null;
    }

    boolean hasKey() {
        return !table.primaryKeyColumnNames().isEmpty();
    }

    /** Whether both make the same change of any row. */
    boolean readsLike(Definition other) {
        return types.equals(other.types)
                && table.retrieveColumnNames().equals(other.table.retrieveColumnNames())
                && table.primaryKeyColumnNames().equals(other.table.primaryKeyColumnNames());
    }

    /** Whether it can be the table whose rows follow this map. */
    boolean fits(TableMapEventData map) {
        byte[] codes = map.getColumnTypes();
        if (codes.length != types.size() + TableEntry.hiddenColumnsOf(table)) {
            return false;
        }
        for (int index = 0; index < types.size(); index++) {
            ValueType type = types.get(index);
            if (!type.isSupported() || !type.kind().isLoggedAs(codes[index], map.getColumnMetadata()[index])) {
                return false;
            }
        }
        return true;
    }

    /** Whether the columns that both have hold the same values after the ALTER. Outside strict mode, NOT NULL fills nulls. */
    boolean keepsValuesOf(Definition old) {
        return table.columns().stream().allMatch(column -> {
            Column before = old.table.columnWithName(column.name());
            return before == null
                    || (ValueType.of(column).keepsValuesOf(ValueType.of(before))
                            && (column.isOptional() || !before.isOptional()));
        });
    }
}
