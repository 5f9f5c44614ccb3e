package dev.silt.table.log;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline says that its table is. Every column is stored as nullable, and of a column's metadata only the
 * comment is stored.
 */
public record TableDefinition(
        StructType schema,
        List<String> partitionColumns,
        Map<String, String> properties,
        @Nullable String description) {
    public TableDefinition {
        partitionColumns = List.copyOf(partitionColumns);
        properties = Map.copyOf(properties);
    }

    /** Throws a {@link UserError} for columns that Delta cannot store. */
    public void checkColumns() {
        ColumnRules.check(
                this, SchemaJson.print(schema), Boolean.parseBoolean(properties.get(TableProperties.CHANGE_FEED)));
    }
}
