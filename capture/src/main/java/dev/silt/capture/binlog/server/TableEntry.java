package dev.silt.capture.binlog.server;

import dev.silt.capture.binlog.sql.Tokens;
import dev.silt.core.change.TableName;
import io.debezium.relational.Attribute;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableEditor;
import io.debezium.relational.TableId;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What the catalog says of one table.
 *
 * @param hashIndexes MariaDB keeps a hidden column for each unique index that is a hash, and logs it after the others
 */
public record TableEntry(
        TableName name,
        String type,
        String engine,
        String collation,
        List<ColumnEntry> columns,
        List<String> key,
        int hashIndexes) {
    private static final String HIDDEN = "hidden";

    /**
     * One of its columns.
     *
     * @param type in full, as in {@code int(10) unsigned}
     * @param expression what generates it, or nothing
     */
    public record ColumnEntry(
            String name,
            String type,
            String charset,
            boolean nullable,
            boolean hasDefault,
            String expression,
            boolean readable) {
        private static final Pattern SIZE = Pattern.compile("^\\w+\\((\\d+)(?:,(\\d+))?\\)");

        /** As Debezium's DDL parser would give it. */
        public Column definition() {
            String word = new Tokens(type).next();
            List<String> labels = Tokens.literalsOf(type);
            var column = Column.editor()
                    .name(name)
                    .type(labels.isEmpty() && type.contains("unsigned") ? word + " unsigned" : word)
                    .enumValues(labels)
                    .charsetName(charset.isEmpty() ? null : charset)
                    .optional(nullable);
            var size = SIZE.matcher(type);
            if (size.find()) {
                column.length(Integer.parseInt(size.group(1)))
                        .scale(size.group(2) == null ? null : Integer.valueOf(size.group(2)));
            }
            return column.create();
        }
    }

    public static TableId idOf(TableName name) {
        return new TableId(name.schema(), null, name.table());
    }

    public static TableName nameOf(TableId id) {
        return new TableName(id.catalog(), id.table());
    }

    public static String quoted(TableName name) {
        return Tokens.quoted(name.schema()) + "." + Tokens.quoted(name.table());
    }

    public static int hiddenColumnsOf(Table definition) {
        var hidden = definition.attributeWithName(HIDDEN);
        return hidden == null ? 0 : hidden.asInteger();
    }

    public Table definition() {
        TableEditor table = Table.editor()
                .tableId(idOf(name))
                .setDefaultCharsetName(collation.split("_", -1)[0]);
        columns.forEach(column -> table.addColumn(column.definition()));
        table.addAttribute(Attribute.editor().name(HIDDEN).value(hashIndexes).create());
        return table.setPrimaryKeyNames(key).create();
    }
}
