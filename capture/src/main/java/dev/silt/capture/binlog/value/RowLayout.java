package dev.silt.capture.binlog.value;

import io.debezium.data.Envelope;
import io.debezium.relational.Column;
import io.debezium.relational.StructGenerator;
import io.debezium.relational.Table;
import io.debezium.relational.TableSchema;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** A table's columns as Connect fields. */
public final class RowLayout {
    private final Table table;
    private final List<Mapping> mappings;

    /** Every column's type is supported. */
    public RowLayout(Table table) {
        this.table = table;
        mappings = table.columns().stream().map(ValueType::of).map(Mappings::of).toList();
    }

    public List<Mapping> mappings() {
        return mappings;
    }

    public Schema rowSchema() {
        return Mappings.optional(struct("Value", table.columns()));
    }

    /** What Debezium makes its change events with. */
    public TableSchema forLog(Schema source) {
        Schema row = rowSchema();
        Schema key = struct("Key", table.primaryKeyColumns()).build();
        boolean keyed = !key.fields().isEmpty();
        Envelope envelope = Envelope.defineSchema()
                .withName(Envelope.schemaName(table.id().toString()))
                .withRecord(row)
                .withSource(source)
                .build();
        return new TableSchema(
                table.id(),
                keyed ? key : null,
                keyed ? generator(key, table.primaryKeyColumns()) : null,
                envelope,
                row,
                generator(row, table.columns()));
    }

    private SchemaBuilder struct(String name, List<Column> columns) {
        SchemaBuilder struct = SchemaBuilder.struct().name(table.id() + "." + name);
        columns.forEach(column ->
                struct.field(column.name(), mappings.get(column.position() - 1).schema()));
        return struct;
    }

    private StructGenerator generator(Schema schema, List<Column> columns) {
        int[] places =
                columns.stream().mapToInt(column -> column.position() - 1).toArray();
        return logged -> {
            @Nullable Object[] values = new Object[places.length];
            for (int index = 0; index < places.length; index++) {
                Object value = logged[places[index]];
                values[index] = value == null
                        ? null
                        : mappings.get(places[index]).fromLog().apply(value);
            }
            return new Row(schema, values);
        };
    }
}
