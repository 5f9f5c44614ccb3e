package dev.silt.capture.postgres.catalog;

import dev.silt.core.change.TableName;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A table in the catalog.
 *
 * @param heaps where its rows are: the table itself, or each of its partitions
 * @param indexes the unique ones on plain columns, oldest first
 * @param reachable whether the user may use its schema
 * @param filtered whether row-level security applies to the user
 */
public record Relation(
        long oid,
        String schema,
        String table,
        boolean partitioned,
        List<Attribute> attributes,
        List<Index> indexes,
        List<Heap> heaps,
        boolean reachable,
        boolean readable,
        boolean owned,
        String owner,
        boolean ofSuperuser,
        boolean filtered) {

    /**
     * A column.
     *
     * @param version the transaction that last altered it
     * @param spellings what its type's text is made of: an enum's labels, or a composite's fields
     */
    public record Attribute(
            int number,
            String name,
            long type,
            int modifier,
            int dimensions,
            boolean generated,
            boolean startsNull,
            long version,
            List<String> spellings) {}

    /** Its columns are in the order of the table's. */
    public record Index(
            String name, List<String> columns, boolean primary, boolean identity, boolean immediate, boolean notNull) {}

    /**
     * A table that has rows of its own.
     *
     * @param replicaIdentity d for the primary key, i for an index, f for the full row, n for nothing
     * @param attachedWithRows whether it has rows, and was a table of its own before it became a partition
     */
    public record Heap(
            long oid,
            String schema,
            String table,
            long file,
            boolean logged,
            boolean remote,
            boolean attachedWithRows,
            char replicaIdentity,
            List<Index> indexes) {

        public TableName name() {
            return new TableName(schema, table);
        }

        boolean logsFullRows() {
            return replicaIdentity == 'f';
        }

        /** The index whose columns the log gives of an old row. */
        Optional<Index> identityIndex() {
            return indexes.stream()
                    .filter(index -> index.immediate()
                            && (replicaIdentity == 'd' ? index.primary() : replicaIdentity == 'i' && index.identity()))
                    .findFirst();
        }
    }

    public TableName name() {
        return new TableName(schema, table);
    }

    /** The log leaves out generated columns. */
    public List<Attribute> logged() {
        return attributes.stream().filter(attribute -> !attribute.generated()).toList();
    }

    List<String> generated() {
        return attributes.stream()
                .filter(Attribute::generated)
                .map(Attribute::name)
                .toList();
    }

    /** The primary key, or else another that is always unique and never null. Under a deferrable one two rows may meet. */
    public List<String> key() {
        List<String> generated = generated();
        return indexes.stream()
                .filter(index ->
                        index.immediate() && index.notNull() && Collections.disjoint(index.columns(), generated))
                .min(Comparator.comparingInt(index -> index.primary() ? 0 : index.identity() ? 1 : 2))
                .map(Index::columns)
                .orElse(List.of());
    }
}
