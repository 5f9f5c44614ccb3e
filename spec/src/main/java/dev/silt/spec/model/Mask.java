package dev.silt.spec.model;

import java.util.regex.Pattern;

/**
 * What becomes of some columns before they reach Kafka.
 *
 * @param column may hold {@code *}; its case does not count
 */
public record Mask(NamePattern tables, String column, Action action, Location location) {
    /** From the least strict. */
    public enum Action {
        KEEP,
        HASH,
        DROP
    }

    public boolean matchesColumn(String columnName) {
        return Pattern.compile(
                        NamePattern.regexOf(column), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .matcher(columnName)
                .matches();
    }

    /** Whether it is about one column of one table, which must then be there. */
    public boolean namesOneColumn() {
        return !tables.hasWildcard() && !column.contains("*");
    }

    @Override
    public String toString() {
        return tables + "." + column;
    }
}
