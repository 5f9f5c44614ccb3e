package dev.silt.ingest.value;

import java.util.BitSet;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/** One row as it is being read. */
public final class RowValues {
    private final @Nullable Object[] values;
    private @Nullable BitSet unchanged;

    public RowValues(int width) {
        values = new Object[width];
    }

    public InternalRow row() {
        return new GenericInternalRow(values);
    }

    public @Nullable BitSet unchanged() {
        return unchanged;
    }

    public int width() {
        return values.length;
    }

    void set(int ordinal, @Nullable Object value) {
        values[ordinal] = value;
    }

    public void markUnchanged(int ordinal) {
        values[ordinal] = null;
        if (unchanged == null) {
            unchanged = new BitSet();
        }
        unchanged.set(ordinal);
    }
}
