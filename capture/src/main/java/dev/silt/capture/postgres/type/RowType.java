package dev.silt.capture.postgres.type;

import static java.util.Objects.requireNonNull;

import dev.silt.core.change.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** The columns that the log carries of a table, in its order. */
public record RowType(TableName table, Map<String, ColumnType> columns) {

    /** Every field is optional and has no default, so a null stays null and an old row may hold its key alone. */
    public Schema valueSchema(String topicPrefix) {
        return struct(topicPrefix + "." + table + ".Value", columns.keySet())
                .optional()
                .build();
    }

    public Schema keySchema(String topicPrefix, List<String> key) {
        return struct(topicPrefix + "." + table + ".Key", key).build();
    }

    public ColumnType[] types() {
        return columns.values().toArray(ColumnType[]::new);
    }

    private SchemaBuilder struct(String name, Collection<String> fields) {
        SchemaBuilder struct = SchemaBuilder.struct().name(name);
        fields.forEach(
                field -> struct.field(field, requireNonNull(columns.get(field)).schema()));
        return struct;
    }
}
