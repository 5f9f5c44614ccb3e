package dev.silt.spec.model;

import java.util.List;

/** Some of a table's columns: the named ones, or all but those. Names match whatever their case. */
public record ColumnChoice(List<String> names, boolean inverted) {
    public static final ColumnChoice ALL = allExcept(List.of());
    public static final ColumnChoice NONE = only(List.of());

    public static ColumnChoice only(List<String> names) {
        return new ColumnChoice(List.copyOf(names), false);
    }

    public static ColumnChoice allExcept(List<String> names) {
        return new ColumnChoice(List.copyOf(names), true);
    }

    public boolean includes(String column) {
        return names.stream().anyMatch(column::equalsIgnoreCase) != inverted;
    }
}
