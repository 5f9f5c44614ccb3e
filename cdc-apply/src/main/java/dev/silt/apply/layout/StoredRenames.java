package dev.silt.apply.layout;

import dev.silt.core.error.UserError;
import dev.silt.core.expression.Projection;
import dev.silt.core.expression.SqlExpression;
import dev.silt.core.schema.FieldNames;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.ColumnChoice;
import dev.silt.spec.model.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * What {@code renamed_columns} asks of the columns that a table has stored already. A column that is stored under its
 * old name alone is renamed; one that is stored under several names is joined.
 */
public final class StoredRenames {
    private final Table table;
    private final Definition definition;
    private final StructType stored;
    private final Map<String, String> renamed = new LinkedHashMap<>();
    /** The columns afterwards, each with the stored columns that make it. */
    private final Map<String, List<Integer>> sources = new LinkedHashMap<>();

    public StoredRenames(Table table, Definition definition, StructType stored) {
        this.table = table;
        this.definition = definition;
        this.stored = stored;
        if (!definition.keys().isEmpty()) {
            table.flows().forEach(flow -> new Renames(flow).targets().forEach((from, to) -> consider(flow, from, to)));
        }
        for (int i = 0; i < stored.length(); i++) {
            sources.computeIfAbsent(nameOf(stored.fields()[i].name()), name -> new ArrayList<>())
                    .add(i);
        }
        if (joins() && definition.partial()) {
            throw cannotJoin("values that updates left out did not carry over from one to the other");
        }
    }

    private void consider(ApplyChanges flow, String from, String to) {
        if (from.equals(to)
                || !FieldNames.spells(stored, from)
                || Layout.RESERVED.includes(from)
                || Layout.RESERVED.includes(to)
                || computes(flow, from)) {
            return;
        }
        int rival = FieldNames.indexOf(stored, to);
        if (table.flows().stream().noneMatch(other -> stillFills(other, from, to))) {
            renamed.put(from, rival < 0 || to.equalsIgnoreCase(from) ? to : stored.fields()[rival].name());
        } else if (rival < 0 && sourceColumns(flow).includes(from)) {
            throw new UserError(
                    "Flow " + flow.name() + " renames " + from + " to " + to + ", but another flow of table "
                            + table.name() + " still fills " + from,
                    "Give every flow that entry in renamed_columns, or rebuild the table with --full-refresh.");
        }
    }

    private boolean stillFills(ApplyChanges flow, String from, String to) {
        Map<String, String> targets = new Renames(flow).targets();
        if (computes(flow, from) || (targets.containsValue(from) && !to.equalsIgnoreCase(from))) {
            return true;
        }
        if (targets.containsKey(from)) {
            return !to.equals(targets.get(from));
        }
        ColumnChoice source = sourceColumns(flow);
        return flow.columns().includes(from) && source.includes(from) && !source.includes(to);
    }

    private static boolean computes(ApplyChanges flow, String column) {
        return flow.select().keySet().stream().anyMatch(column::equalsIgnoreCase);
    }

    /** What the flow has read so far. */
    private ColumnChoice sourceColumns(ApplyChanges flow) {
        Definition.FlowMemory memory = definition.flows().get(flow.name());
        return ColumnChoice.only(memory == null ? List.of() : memory.latestColumns());
    }

    /** Old name to new. */
    public Map<String, String> renamed() {
        return renamed;
    }

    public String nameOf(String storedColumn) {
        return renamed.getOrDefault(storedColumn, storedColumn);
    }

    public boolean joins() {
        return sources.size() < stored.length();
    }

    public StructType schema() {
        StructType schema = new StructType();
        for (Map.Entry<String, List<Integer>> column : sources.entrySet()) {
            schema = schema.add(
                    column.getKey(),
                    SqlExpression.firstPresent(stored, column.getValue()).type());
        }
        return schema;
    }

    /** Turns a stored row into one of {@link #schema}, and refuses one that would lose a value by it. */
    public UnaryOperator<InternalRow> joiner() {
        List<Projection> preferences = IntStream.range(0, stored.length() - sources.size() + 1)
                .mapToObj(this::preferring)
                .toList();
        StructType schema = schema();
        int[] textPartitions = table.partitionBy().stream()
                .mapToInt(column -> FieldNames.indexOf(schema, column))
                .filter(i -> schema.fields()[i].dataType() instanceof StringType)
                .toArray();
        return row -> {
            UnsafeRow joined = preferences.get(0).apply(row);
            for (int column : textPartitions) {
                if (!joined.isNullAt(column) && joined.getUTF8String(column).numBytes() == 0) {
                    throw cannotJoin("a row has an empty text, which Delta reads as null in a partition column");
                }
            }
            for (int i = 1; i < preferences.size(); i++) {
                if (!preferences.get(i).apply(row).equals(joined)) {
                    throw cannotJoin("a row has different values in them");
                }
            }
            return joined;
        };
    }

    private Projection preferring(int turn) {
        return Projection.of(sources.values().stream()
                .map(ordinals -> {
                    List<Integer> turned = new ArrayList<>(ordinals);
                    Collections.rotate(turned, turn);
                    return SqlExpression.firstPresent(stored, turned)
                            .convertTo(
                                    SqlExpression.firstPresent(stored, ordinals).type());
                })
                .toList());
    }

    private UserError cannotJoin(String reason) {
        List<String> names = sources.values().stream()
                .filter(ordinals -> ordinals.size() > 1)
                .flatMap(List::stream)
                .map(ordinal -> stored.fields()[ordinal].name())
                .toList();
        return new UserError(
                "Table " + table.name() + " stores the columns " + names + ", which renamed_columns cannot join: "
                        + reason,
                "Rebuild the table with --full-refresh, or remove the entry to keep them apart.");
    }
}
