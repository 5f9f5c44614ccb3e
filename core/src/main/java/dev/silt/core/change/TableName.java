package dev.silt.core.change;

/**
 * A table of a source database, spelled as it is there.
 *
 * @param schema the database's name where there are no schemas, and empty when a message names neither
 */
public record TableName(String schema, String table) {
    @Override
    public String toString() {
        return schema.isEmpty() ? table : schema + "." + table;
    }
}
