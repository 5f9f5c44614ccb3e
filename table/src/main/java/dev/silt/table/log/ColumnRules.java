package dev.silt.table.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.error.UserError;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What Delta asks of the columns of a table that has no column mapping. */
final class ColumnRules {
    private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()\\n\\t=]|^$");
    private static final Set<String> CHANGE_FEED_COLUMNS =
            Set.of("_change_type", "_commit_version", "_commit_timestamp");
    private static final String RENAME =
            "Give it another name with renamed_columns or, inside a struct, with named_struct in `select`.";

    private ColumnRules() {}

    static void check(TableDefinition definition, JsonNode schema, boolean changeFeed) {
        SchemaJson.forEachField(schema, "", (column, field) -> {
            if (NEEDS_MAPPING.matcher(field.path("name").asText()).find()) {
                throw new UserError(
                        "Delta cannot store column `%s`: a name may not be empty or hold a space, tab, line break or one of ,;{}()="
                                .formatted(column),
                        RENAME);
            }
            if (changeFeed && CHANGE_FEED_COLUMNS.contains(column.toLowerCase(Locale.ROOT))) {
                throw new UserError("The change feed reserves the name of column `" + column + "`", RENAME);
            }
        });
        checkUnique(definition.schema(), "");
        checkPartitions(definition);
    }

    private static void checkUnique(DataType type, String column) {
        if (type instanceof StructType struct) {
            Set<String> names = new HashSet<>();
            for (StructField field : struct.fields()) {
                String child = SchemaJson.child(column, field.name());
                if (!names.add(field.name().toLowerCase(Locale.ROOT))) {
                    throw new UserError(
                            "Column `" + child + "` has the name of another, since Delta ignores case", RENAME);
                }
                checkUnique(field.dataType(), child);
            }
        } else if (type instanceof ArrayType array) {
            checkUnique(array.elementType(), column);
        } else if (type instanceof MapType map) {
            checkUnique(map.keyType(), column);
            checkUnique(map.valueType(), column);
        }
    }

    private static void checkPartitions(TableDefinition definition) {
        Map<String, DataType> unused = new HashMap<>();
        for (StructField field : definition.schema().fields()) {
            unused.put(field.name(), field.dataType());
        }
        for (String column : definition.partitionColumns()) {
            DataType type = unused.remove(column);
            if (type == null || !SchemaJson.print(type).isTextual()) {
                throw new UserError(
                        "The table cannot be partitioned by `" + column + "`",
                        "In partition_by, name each column once, and only columns of the table that are not nested.");
            }
        }
        if (unused.isEmpty()) {
            throw new UserError(
                    "The table has no column besides its partition columns", "Keep one column out of partition_by.");
        }
    }
}
