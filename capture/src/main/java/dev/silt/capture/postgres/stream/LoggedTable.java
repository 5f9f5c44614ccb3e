package dev.silt.capture.postgres.stream;

import dev.silt.capture.postgres.session.Sql;
import dev.silt.capture.postgres.type.ColumnType;
import dev.silt.capture.postgres.type.RowType;
import dev.silt.core.change.TableName;
import io.debezium.config.CommonConnectorConfig;
import io.debezium.data.Envelope;
import io.debezium.relational.StructGenerator;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A table as the log last described it. */
final class LoggedTable {
    /** Told by its identity, so that a value with the same text stays a value. */
    static final String UNSENT = new String("__debezium_unavailable_value".toCharArray());

    private final ColumnType[] types;
    private final String quotedName;
    private final TableSchema schema;

    LoggedTable(RowType row, List<String> key, CommonConnectorConfig config) {
        TableName name = row.table();
        String prefix = config.getLogicalName();
        Schema value = row.valueSchema(prefix);
        Schema keySchema = key.isEmpty() ? null : row.keySchema(prefix, key);
        types = row.types();
        // Debezium's parser of names halves each kind of quote.
        quotedName = Sql.quote(name).replace("'", "''").replace("`", "``");
        schema = new TableSchema(
                new TableId(null, name.schema(), name.table()),
                keySchema,
                keySchema == null ? null : generator(keySchema, value),
                Envelope.defineSchema()
                        .withName(Envelope.schemaName(prefix + "." + name))
                        .withRecord(value)
                        .withSource(config.getSourceInfoStructMaker().schema())
                        .build(),
                value,
                generator(value, value));
    }

    String quotedName() {
        return quotedName;
    }

    TableSchema schema() {
        return schema;
    }

    /** Reads pgoutput's TupleData. What an update did not send again is taken from the old row, if that has it. */
    @SuppressWarnings("ByteBufferBackingArray")
    @Nullable
    Object[] read(ByteBuffer message, @Nullable Object @Nullable [] old) {
        Object[] values = new Object[message.getShort()];
        for (int column = 0; column < values.length; column++) {
            byte kind = message.get();
            if (kind == 't') {
                int length = message.getInt();
                int from = message.arrayOffset() + message.position();
                values[column] = types[column].read(message.array(), from, from + length);
                message.position(message.position() + length);
            } else if (kind == 'u') {
                values[column] = old == null || old[column] == null ? UNSENT : old[column];
            } else if (kind != 'n') {
                throw new IllegalStateException("pgoutput sent a value of the unknown kind " + (char) kind);
            }
        }
        return values;
    }

    /** A field of any type takes text: {@link #UNSENT}, or a value that the type cannot hold. */
    private static StructGenerator generator(Schema struct, Schema row) {
        Field[] fields = struct.fields().toArray(Field[]::new);
        Field[] asText = Stream.of(fields)
                .map(field -> new Field(field.name(), field.index(), Schema.STRING_SCHEMA))
                .toArray(Field[]::new);
        int[] columns = Stream.of(fields)
                .mapToInt(field -> row.field(field.name()).index())
                .toArray();
        return wrapped -> {
            Object[] values = CurrentTable.unwrap(wrapped);
            Struct result = new Unvalidated(struct);
            for (int index = 0; index < fields.length; index++) {
                Object value = values[columns[index]];
                if (value != null) {
                    result.put(value instanceof String ? asText[index] : fields[index], value);
                }
            }
            return result;
        };
    }

    private static final class Unvalidated extends Struct {
        private final Thread connector = Thread.currentThread();

        Unvalidated(Schema schema) {
            super(schema);
        }

        @Override
        public void validate() {}

        /** Debezium's queue weighs a record on the connector's thread, and casts each value to its field's type. */
        @Override
        public @Nullable Object getWithoutDefault(String name) {
            Object value = super.getWithoutDefault(name);
            boolean misfits =
                    value instanceof String && schema().field(name).schema().type() != Schema.Type.STRING;
            return misfits && Thread.currentThread().equals(connector) ? null : value;
        }
    }
}
