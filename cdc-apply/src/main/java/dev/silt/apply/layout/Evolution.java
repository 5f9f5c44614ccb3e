package dev.silt.apply.layout;

import dev.silt.apply.layout.Definition.FlowMemory;
import dev.silt.core.error.UserError;
import dev.silt.core.schema.FieldNames;
import dev.silt.core.schema.Widening;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.ApplyChanges.OnNewColumn;
import dev.silt.spec.model.ColumnChoice;
import dev.silt.spec.model.Table;
import dev.silt.table.log.Snapshot;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table's layout as it grows. Flows add to it while they read, and the writer commits whatever it has become. */
public final class Evolution {
    private static final String REBUILD = "or rebuild the table with --full-refresh.";

    private final Table table;
    /** What each flow last offered. */
    private final Map<String, StructType> offered = new HashMap<>();

    private volatile Layout current;

    /** @param schema the Delta table's, if there is one */
    public Evolution(Table table, Definition stored, StructType schema) {
        this.table = table;
        ChangeLog.requireSameMode(table, stored);
        if (stored.scdType() != table.history().scdType()) {
            throw new UserError(
                    "Table " + table.name() + " is stored as SCD type " + stored.scdType(),
                    "Set scd_type as it was, " + REBUILD);
        }
        Definition definition = stored;
        for (ApplyChanges flow : table.flows()) {
            requireKeys(stored, flow.keys());
            if (flow.mode() == ApplyChanges.Mode.APPEND) {
                definition = definition.ordered(stored.keys(), ChangeLog.ORDER);
            } else if (flow.mode() == ApplyChanges.Mode.SNAPSHOT) {
                if (table.flows().size() > 1) {
                    throw new UserError(
                            "Each snapshot of flow " + flow.name()
                                    + " would delete the rows of the table's other flows",
                            "Give from_snapshot a table of its own.");
                }
                requireSequence(stored, Definition.SNAPSHOTS);
                definition = definition.ordered(stored.keys(), Definition.SNAPSHOTS);
            } else if (flow.mode() == ApplyChanges.Mode.MERGE
                    && (flow.sequenceBy().isEmpty() || Definition.LOG_ORDER.equals(stored.sequenceType()))) {
                requireSequence(
                        stored,
                        flow.sequenceBy().isEmpty() ? Definition.LOG_ORDER : String.join(", ", flow.sequenceBy()));
                definition = definition.ordered(stored.keys(), Definition.LOG_ORDER);
            }
            definition = flow.ignoreNullUpdates().equals(ColumnChoice.NONE) ? definition : definition.asPartial();
        }
        boolean known = !stored.keys().isEmpty();
        int start = known ? FieldNames.indexOf(schema, Layout.START) : -1;
        current = new Layout(
                table,
                definition,
                known ? userColumns(schema) : new StructType(),
                start < 0 ? null : schema.fields()[start].dataType());
        if (known) {
            requirePartitionColumns(current.columns());
        }
    }

    public Layout current() {
        return current;
    }

    /** Makes room for what a flow computes, or throws a {@link UserError}. */
    public synchronized Layout admit(Offer offer) {
        Layout before = current;
        Definition definition = before.definition();
        requireKeys(definition, offer.keys());
        String sequenceType = offer.sequenceType() == null ? definition.sequenceType() : offer.sequenceType();
        requireSequence(definition, sequenceType);
        if (!offer.columns().equals(offered.get(offer.flow().name()))) {
            new WholeColumns(offer, before).check();
        }
        FlowMemory earlier = Optional.ofNullable(
                        definition.flows().get(offer.flow().name()))
                .filter(memory -> !memory.firstColumns().isEmpty())
                .orElse(null);
        List<String> first = earlier == null ? List.of(offer.source().schema().fieldNames()) : earlier.firstColumns();
        StructType columns = before.columns();
        for (StructField field : offer.columns().fields()) {
            boolean expected = earlier == null
                    || offer.named().includes(field.name())
                    || ColumnChoice.only(first).includes(field.name());
            columns = widen(columns, field, offer.flow().onNewColumn(), expected);
        }
        requirePartitionColumns(columns);
        String schema =
                offer.flow().source().schema() == null ? offer.source().schema().json() : null;
        definition = definition
                .ordered(before.isKnown() ? definition.keys() : offer.keys(), sequenceType)
                .remembering(
                        offer.flow().name(),
                        new FlowMemory(schema, offer.source().keyColumns(), first));
        Layout after = move(definition, columns, Objects.requireNonNullElse(before.labelType(), offer.labelType()));
        offered.put(offer.flow().name(), offer.columns());
        return after;
    }

    /** Follows what someone else has added, widened or dropped. A dropped column that a flow fills comes back empty. */
    public synchronized void adopt(Snapshot snapshot, OutsideAlters alters) {
        alters.requireNoRename(table);
        List<List<String>> gone = alters.dropped().stream()
                .filter(path -> offered.values().stream()
                        .allMatch(
                                columns -> OutsideAlters.without(columns, path).equals(columns)))
                .toList();
        StructType kept = current.columns();
        for (List<String> path : gone) {
            kept = (StructType) OutsideAlters.without(kept, path);
        }
        StructType columns = userColumns(snapshot.schema());
        for (StructField field : kept.fields()) {
            columns = widen(columns, field, OnNewColumn.ADD, true);
        }
        Definition definition = current.definition();
        move(
                alters.isEmpty() ? definition : definition.without(gone).altered(Map.of(), snapshot.version()),
                columns,
                current.labelType());
    }

    public synchronized void expectPartialEvents() {
        move(current.definition().asPartial(), current.columns(), current.labelType());
    }

    /** Text puts numbers in their order only while all are of one length. */
    public synchronized void requireDigits(int place, String expression, int count) {
        int held = current.definition().digits().getOrDefault(place, count);
        if (held != count) {
            throw new UserError(
                    "The sequence `" + expression + "` of table " + table.name() + " is text, and holds numbers of "
                            + held + " and of " + count + " digits. As text, 10 comes before 9",
                    "Cast it to a number in `sequence_by`, and rebuild the table with --full-refresh. If the order of text is right, say so with CAST(… AS STRING).");
        }
        move(current.definition().withDigits(place, count), current.columns(), current.labelType());
    }

    private Layout move(Definition definition, StructType unordered, @Nullable DataType labelType) {
        StructType columns = ChangeLog.isKeptBy(table) ? ChangeLog.trailing(unordered) : unordered;
        Layout before = current;
        boolean sameColumns = columns.equals(before.columns());
        if (!sameColumns || !definition.equals(before.definition())) {
            Layout next = new Layout(table, definition, sameColumns ? before.columns() : columns, labelType);
            next.toDelta().checkColumns();
            current = next;
        }
        return current;
    }

    private StructType widen(StructType columns, StructField incoming, OnNewColumn onNew, boolean expected) {
        int ordinal = FieldNames.indexOf(columns, incoming.name());
        Optional<DataType> storable = Widening.storable(incoming.dataType());
        if (storable.isEmpty()) {
            return columns;
        }
        if (ordinal < 0) {
            return expected || accepts(onNew, incoming.name()) ? columns.add(incoming.name(), storable.get()) : columns;
        }
        StructField stored = columns.fields()[ordinal];
        DataType known = withoutNewFields(storable.get(), stored.dataType());
        DataType offered =
                known.equals(storable.get()) || accepts(onNew, "inside " + incoming.name()) ? storable.get() : known;
        DataType common = Widening.common(stored.dataType(), offered)
                .orElseThrow(() -> new UserError(
                        "Column " + stored.name() + " of table " + table.name() + " is "
                                + stored.dataType().sql() + ", and cannot hold the " + offered.sql()
                                + " that now arrives",
                        "Cast it with `select`, leave it out with `except_columns`, " + REBUILD));
        StructField[] fields = columns.fields().clone();
        fields[ordinal] = DataTypes.createStructField(stored.name(), common, true);
        return new StructType(fields);
    }

    private boolean accepts(OnNewColumn onNew, String column) {
        if (onNew == OnNewColumn.FAIL) {
            throw new UserError(
                    "The source of table " + table.name() + " has a new column " + column
                            + ", and on_new_column is fail",
                    "Set on_new_column to add or ignore, or name the column in `columns` or `except_columns`.");
        }
        return onNew == OnNewColumn.ADD;
    }

    private static DataType withoutNewFields(DataType incoming, DataType stored) {
        if (incoming instanceof StructType struct && stored instanceof StructType held) {
            StructType kept = new StructType();
            for (StructField field : struct.fields()) {
                int ordinal = FieldNames.indexOf(held, field.name());
                kept = ordinal < 0
                        ? kept
                        : kept.add(field.name(), withoutNewFields(field.dataType(), held.fields()[ordinal].dataType()));
            }
            return kept;
        }
        if (incoming instanceof ArrayType array && stored instanceof ArrayType held) {
            return DataTypes.createArrayType(withoutNewFields(array.elementType(), held.elementType()));
        }
        if (incoming instanceof MapType map && stored instanceof MapType held) {
            return DataTypes.createMapType(map.keyType(), withoutNewFields(map.valueType(), held.valueType()));
        }
        return incoming;
    }

    private void requireKeys(Definition stored, List<String> keys) {
        ColumnChoice held = ColumnChoice.only(stored.keys());
        if (!stored.keys().isEmpty()
                && !keys.isEmpty()
                && (keys.size() != stored.keys().size() || !keys.stream().allMatch(held::includes))) {
            throw new UserError(
                    "Table " + table.name() + " has the keys " + stored.keys() + ", not " + keys,
                    "Set `keys` to those, declare a renamed key in renamed_columns, " + REBUILD);
        }
    }

    private void requireSequence(Definition stored, @Nullable String sequenceType) {
        if (stored.sequenceType() != null && !stored.sequenceType().equals(sequenceType)) {
            throw new UserError(
                    "Table " + table.name() + " is sequenced by " + stored.sequenceType() + ", not by " + sequenceType,
                    "Give `sequence_by` the type that it had, with a cast if need be, " + REBUILD);
        }
    }

    private void requirePartitionColumns(StructType columns) {
        for (String name : table.partitionBy()) {
            if (FieldNames.indexOf(columns, name) < 0) {
                throw new UserError(
                        "partition_by names " + name + ", which is not among the columns of table " + table.name()
                                + ": " + String.join(", ", columns.fieldNames()),
                        "Correct the name, or declare the column in the source's `schema`.");
            }
        }
    }

    private static StructType userColumns(StructType schema) {
        return new StructType(Arrays.stream(schema.fields())
                .filter(field -> !Layout.RESERVED.includes(field.name()))
                .toArray(StructField[]::new));
    }
}
