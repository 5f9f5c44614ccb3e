package dev.silt.table.keyed;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** The kinds of row in Delta's change feed. */
public enum ChangeType {
    INSERT,
    UPDATE_PREIMAGE,
    UPDATE_POSTIMAGE,
    DELETE;

    static final String COLUMN = "_change_type";

    InternalRow column() {
        return Columns.BY_ORDINAL.get(ordinal());
    }

    private static final class Columns {
        static final List<InternalRow> BY_ORDINAL = Arrays.stream(values())
                .<InternalRow>map(type -> new GenericInternalRow(
                        new Object[] {UTF8String.fromString(type.name().toLowerCase(Locale.ROOT))}))
                .toList();
    }
}
