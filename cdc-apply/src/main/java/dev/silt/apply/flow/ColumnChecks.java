package dev.silt.apply.flow;

import dev.silt.apply.layout.ChangeLog;
import dev.silt.apply.layout.Layout;
import dev.silt.core.schema.FieldNames;
import dev.silt.core.schema.ValueKind;
import dev.silt.core.schema.Widening;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.ColumnChoice;
import dev.silt.spec.model.Table;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds the mistakes in the columns that a flow would keep. */
final class ColumnChecks {
    private final Table table;
    private final ApplyChanges flow;
    private final Mistakes mistakes;

    ColumnChecks(Table table, ApplyChanges flow, Mistakes mistakes) {
        this.table = table;
        this.flow = flow;
        this.mistakes = mistakes;
    }

    void check(StructType selected, StructType kept) {
        boolean appends = flow.mode() == ApplyChanges.Mode.APPEND;
        for (StructField field : kept.fields()) {
            if (Layout.RESERVED.includes(field.name()) || (appends && ChangeLog.NAMES.includes(field.name()))) {
                mistakes.add(
                        "from",
                        "the column name " + field.name()
                                + " is reserved. Rename it in `renamed_columns`, or leave it out with `except_columns`.");
            }
            mistakes.attempt("select", () -> Widening.storable(field.dataType()).ifPresent(ValueKind::of));
        }
        // The source's own schema may still grow to have a name; a declared one cannot. A seed need not have them all.
        if (flow.source().schema() != null && flow.mode() != ApplyChanges.Mode.SEED) {
            requireAmong(selected, flow.columns().inverted() ? "except_columns" : "columns", flow.columns());
            requireAmong(kept, "ignore_null_updates", flow.ignoreNullUpdates());
            ColumnChoice tracked = table.history().tracked();
            if (table.flows().size() == 1) {
                requireAmong(kept, tracked.inverted() ? "track_history_except" : "track_history", tracked);
            }
        }
    }

    private void requireAmong(StructType columns, String key, ColumnChoice choice) {
        choice.names().stream()
                .filter(name -> FieldNames.indexOf(columns, name) < 0)
                .forEach(name -> mistakes.add(
                        key,
                        "there is no column " + name + ". Choose from: " + String.join(", ", columns.fieldNames())
                                + "."));
    }
}
