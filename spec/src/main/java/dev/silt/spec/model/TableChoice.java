package dev.silt.spec.model;

import dev.silt.core.change.TableName;
import java.util.List;

/** Some of a source's tables. With nothing included by name, all are. */
public record TableChoice(List<NamePattern> included, List<NamePattern> excluded) {
    public static final TableChoice ALL = new TableChoice(List.of(), List.of());

    public boolean includes(TableName table) {
        return (included.isEmpty() || included.stream().anyMatch(pattern -> pattern.matches(table)))
                && excluded.stream().noneMatch(pattern -> pattern.matches(table));
    }
}
