package dev.silt.ingest.order;

import dev.silt.core.change.TableName;
import dev.silt.ingest.json.Fields;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of source tables, as they show in the names of topics and schemas. */
public final class TableNames {
    private static final Pattern ADJUSTED = Pattern.compile("[^A-Za-z0-9.]");

    private TableNames() {}

    /** Null when no table is given. */
    public static @Nullable TableName of(String schema, String table) {
        return table.isEmpty() ? null : new TableName(schema, table);
    }

    /** Of {@code table}, {@code schema.table} or {@code catalog.schema.table}. */
    public static @Nullable TableName ofQualified(String name) {
        int dot = name.lastIndexOf('.');
        return of(dot < 0 ? "" : name.substring(name.lastIndexOf('.', dot - 1) + 1, dot), name.substring(dot + 1));
    }

    /** Null unless the name has the form that Debezium gives topics: {@code prefix.schema.table}. */
    public static @Nullable TableName ofTopic(String topic) {
        return topic.indexOf('.') == topic.lastIndexOf('.') ? null : ofQualified(topic);
    }

    public static boolean isNamedAfter(String topic, TableName table) {
        return Fields.fold(adjusted(topic)).contains(Fields.fold(adjusted(table.table())));
    }

    /** As Debezium spells a name where Avro or Kafka would not take it. */
    public static String adjusted(String name) {
        return ADJUSTED.matcher(name).replaceAll("_");
    }
}
