package dev.silt.apply.layout;

import dev.silt.core.error.UserError;
import dev.silt.spec.model.ColumnChoice;
import dev.silt.spec.model.Table;
import dev.silt.table.log.ColumnMapping;
import dev.silt.table.log.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns and fields that other engines have renamed or dropped between two versions of a table.
 *
 * @param renamed old name to new
 * @param dropped paths
 */
public record OutsideAlters(Map<String, String> renamed, List<List<String>> dropped) {
    private static final String REBUILD = "ebuild the table with --full-refresh.";

    /** Throws a {@link UserError} for a change that the table cannot follow. */
    public static OutsideAlters between(Snapshot before, Snapshot now, Table table, Definition definition) {
        Map<String, String> renamed = new LinkedHashMap<>();
        List<List<String>> dropped = new ArrayList<>();
        if (before.mapsColumns() && !now.mapsColumns()) {
            throw refusal(table, "turned off column mapping, which the ledger depends on,", "R" + REBUILD);
        }
        Map<List<String>, List<String>> paths = ColumnMapping.paths(now);
        ColumnMapping.paths(before).forEach((physical, path) -> {
            List<String> found = paths.get(physical);
            String name = String.join(".", path);
            boolean isOwn = Layout.RESERVED.includes(path.get(0));
            if (found == null) {
                if (isOwn || ColumnChoice.only(definition.keys()).includes(path.get(0))) {
                    throw refusal(table, "dropped " + name, "RESTORE the table and run `silt resume`, or r" + REBUILD);
                }
                dropped.add(path);
            } else if (!found.get(found.size() - 1).equals(path.get(path.size() - 1))) {
                if (isOwn || path.size() > 1) {
                    throw refusal(
                            table,
                            "renamed " + name + " to " + String.join(".", found),
                            "Rename it back, or r" + REBUILD);
                }
                renamed.put(name, found.get(0));
            }
        });
        return new OutsideAlters(renamed, dropped);
    }

    /** For when the earlier version has left the log, so that a rename cannot be told from a drop. */
    public static void requireNone(Snapshot now, Table table, Definition definition) {
        Set<String> present = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        present.addAll(List.of(now.schema().fieldNames()));
        for (List<String> cell : definition.cells()) {
            if (cell.size() == 1 && !present.contains(cell.get(0))) {
                throw refusal(table, "renamed or dropped " + cell.get(0), "Put it back, or r" + REBUILD);
            }
        }
    }

    public boolean isEmpty() {
        return renamed.isEmpty() && dropped.isEmpty();
    }

    /** Events that are on their way have the old name, so only a new start can follow a rename. */
    void requireNoRename(Table table) {
        renamed.forEach((from, to) -> {
            throw refusal(
                    table,
                    "renamed " + from + " to " + to,
                    "Add `renamed_columns: {" + from + ": " + to + "}` or rename it back, and start Silt again.");
        });
    }

    /** The type without the field at a path, which leads through arrays and maps too. */
    static DataType without(DataType type, List<String> path) {
        if (type instanceof ArrayType array) {
            return new ArrayType(without(array.elementType(), path), array.containsNull());
        }
        if (type instanceof MapType map) {
            return new MapType(without(map.keyType(), path), without(map.valueType(), path), map.valueContainsNull());
        }
        if (!(type instanceof StructType struct)) {
            return type;
        }
        List<StructField> fields = new ArrayList<>();
        for (StructField field : struct.fields()) {
            if (!field.name().equalsIgnoreCase(path.get(0))) {
                fields.add(field);
            } else if (path.size() > 1) {
                DataType inner = without(field.dataType(), path.subList(1, path.size()));
                fields.add(new StructField(field.name(), inner, field.nullable(), field.metadata()));
            }
        }
        return DataTypes.createStructType(fields);
    }

    private static UserError refusal(Table table, String change, String remedy) {
        return new UserError("Another writer has " + change + " in table " + table.name(), remedy);
    }
}
