package dev.silt.capture.postgres.catalog;

import java.util.stream.Collectors;
import dev.silt.capture.database.SourceTable;
import org.postgresql.core.Oid;

/** Describes tables to capture. */
public final class SourceTables {
    private SourceTables() {}

    public static SourceTable of(Relation table, Publication publication, Obstacles obstacles) {
        return new SourceTable(
                table.name(),
                table.logged().stream()
                        .map(column -> new SourceTable.Column(column.name(), column.number() + ":" + family(column), column.startsNull()))
                        .toList(),
                table.key(),
                table.oid() + (table.partitioned() ? table.heaps().stream().map(heap -> " " + heap.file()).collect(Collectors.joining()) : ""),
                obstacles.of(table, publication).orElse(null),
                Obstacles.warnings(table));
    }

    /** The types of one family widen into each other. */
    static String family(Relation.Attribute column) {
        return switch ((int) column.type()) {
            case Oid.INT2, Oid.INT4, Oid.INT8 -> "integer";
            case Oid.FLOAT4, Oid.FLOAT8 -> "float";
            case Oid.TEXT, Oid.VARCHAR -> "text";
            default -> column.type() + (column.dimensions() > 1 ? "[][]" : "");
        };
    }
}
