package dev.silt.apply.layout;

import dev.silt.core.change.RowShape;
import dev.silt.spec.model.Table;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What a table's stored rows mean, beyond its Delta schema. Its fields are part of the storage format.
 *
 * @param keys empty until a flow has shown its columns
 * @param sequenceType {@link #LOG_ORDER} or SQL types; null until it is known
 * @param digits how many digits the numbers have had in each text of the sequence, by its place among those texts
 * @param partial whether any event has left a cell unset
 * @param cells paths in the order of their numbers; empty for a number that is no longer used
 * @param formerNames the present name of each column that was renamed, by its old one
 * @param alteredAt the version by which stored columns were last renamed, joined or dropped
 */
public record Definition(
        List<String> keys,
        int scdType,
        @Nullable String sequenceType,
        Map<Integer, Integer> digits,
        boolean partial,
        List<List<String>> cells,
        Map<String, FlowMemory> flows,
        Map<String, String> formerNames,
        long alteredAt) {
    public static final String DOMAIN = "silt.definition";
    public static final String LOG_ORDER = "the source's log order";
    public static final String SNAPSHOTS = "the numbers of snapshots";

    /**
     * What a flow's source has looked like.
     *
     * @param schema Spark's JSON of its latest columns, unless the pipeline declares them
     * @param firstColumns its columns when the flow began, against which a column counts as new
     */
    public record FlowMemory(@Nullable String schema, List<String> keyColumns, List<String> firstColumns) {
        List<String> latestColumns() {
            return schema == null ? firstColumns : List.of(((StructType) DataType.fromJson(schema)).fieldNames());
        }
    }

    public Definition {
        // A stored definition need not have them.
        digits = Objects.requireNonNullElse(digits, Map.of());
        formerNames = Objects.requireNonNullElse(formerNames, Map.of());
    }

    public static Definition blank(Table table) {
        return new Definition(
                List.of(), table.history().scdType(), null, Map.of(), false, List.of(), Map.of(), Map.of(), 0);
    }

    /** The columns of a flow's source as the table last saw them. */
    public Optional<RowShape> knownShapeOf(String flow) {
        return Optional.ofNullable(flows.get(flow))
                .flatMap(memory -> RowShape.parse(memory.schema(), memory.keyColumns()));
    }

    Definition ordered(List<String> newKeys, @Nullable String newSequenceType) {
        return new Definition(newKeys, scdType, newSequenceType, digits, partial, cells, flows, formerNames, alteredAt);
    }

    Definition withCells(List<List<String>> newCells) {
        return new Definition(
                keys, scdType, sequenceType, digits, partial, List.copyOf(newCells), flows, formerNames, alteredAt);
    }

    /** The definition of the table once it has these new names, by their old ones. A cell keeps its number. */
    public Definition altered(Map<String, String> renamed, long version) {
        Map<String, String> folded = new HashMap<>();
        renamed.forEach((from, to) -> folded.put(CellTree.fold(from), CellTree.fold(to)));
        Map<String, String> former = new TreeMap<>(renamed);
        formerNames.forEach((name, present) -> former.putIfAbsent(name, renamed.getOrDefault(present, present)));
        former.keySet().removeAll(renamed.values());
        return new Definition(
                keys.stream().map(key -> renamedKey(key, renamed)).toList(),
                scdType,
                sequenceType,
                digits,
                partial,
                cells.stream().map(path -> renamedCell(path, folded)).toList(),
                flows,
                former,
                version);
    }

    private static String renamedKey(String key, Map<String, String> renamed) {
        return renamed.keySet().stream()
                .filter(key::equalsIgnoreCase)
                .findFirst()
                .map(renamed::get)
                .orElse(key);
    }

    private static List<String> renamedCell(List<String> path, Map<String, String> renamed) {
        if (!path.isEmpty() && renamed.containsKey(path.get(0))) {
            return Stream.concat(
                            Stream.of(renamed.get(path.get(0))), path.stream().skip(1))
                    .toList();
        }
        return path.isEmpty() || renamed.containsValue(path.get(0)) ? List.of() : path;
    }

    /** Retires the cells of dropped columns and fields. */
    public Definition without(List<List<String>> dropped) {
        Set<List<String>> gone = dropped.stream()
                .map(path -> path.stream().map(CellTree::fold).toList())
                .collect(Collectors.toSet());
        return withCells(cells.stream()
                .map(path -> gone.contains(path) ? List.<String>of() : path)
                .toList());
    }

    /** Whether rows that were stored under another definition mean the same under this one. */
    public boolean includes(Definition other) {
        return alteredAt == other.alteredAt
                && (partial || !other.partial)
                && (other.keys.isEmpty() || keys.equals(other.keys))
                && (other.sequenceType == null || other.sequenceType.equals(sequenceType))
                && digits.entrySet().containsAll(other.digits.entrySet())
                && Collections.indexOfSubList(cells, other.cells) == 0;
    }

    Definition withDigits(int place, int count) {
        Map<Integer, Integer> all = new TreeMap<>(digits);
        all.put(place, count);
        return new Definition(keys, scdType, sequenceType, all, partial, cells, flows, formerNames, alteredAt);
    }

    Definition asPartial() {
        return new Definition(keys, scdType, sequenceType, digits, true, cells, flows, formerNames, alteredAt);
    }

    Definition remembering(String flow, FlowMemory memory) {
        Map<String, FlowMemory> all = new TreeMap<>(flows);
        all.put(flow, memory);
        return new Definition(keys, scdType, sequenceType, digits, partial, cells, all, formerNames, alteredAt);
    }
}
