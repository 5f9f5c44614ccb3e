package dev.silt.capture.binlog.value;

import java.util.Arrays;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A struct that is not validated: that is slow, and the text of an impossible date must fail its record, not the stream.
 * It is read with {@code get} or {@code getWithoutDefault}; the typed getters do not see its values.
 */
final class Row extends Struct {
    private final @Nullable Object[] values;

    Row(Schema schema, @Nullable Object[] values) {
        super(schema);
        this.values = values;
    }

    @Override
    public @Nullable Object get(Field field) {
        return values[field.index()];
    }

    @Override
    public @Nullable Object getWithoutDefault(String name) {
        return get(schema().field(name));
    }

    @Override
    public void validate() {}

    /** Debezium compares keys, to tell a change of key from an update. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row that && Arrays.deepEquals(values, that.values);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values);
    }
}
