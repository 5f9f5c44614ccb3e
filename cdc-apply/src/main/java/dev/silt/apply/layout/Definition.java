package dev.silt.apply.layout;

import dev.silt.spec.model.Table;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a table's stored rows mean, beyond its Delta schema. Its fields are part of the storage format.
 *
 * @param keys empty until a flow has shown its columns
 * @param sequenceType {@link #LOG_ORDER} or SQL types; null until it is known
 * @param partial whether any event has left a cell unset
 * @param cells paths in the order of their numbers
 */
public record Definition(
        List<String> keys,
        int scdType,
        @Nullable String sequenceType,
        boolean partial,
        List<List<String>> cells,
        Map<String, FlowMemory> flows) {
    public static final String DOMAIN = "silt.definition";
    public static final String LOG_ORDER = "the source's log order";

    /**
     * What a flow's source has looked like.
     *
     * @param schema Spark's JSON of its latest columns, unless the pipeline declares them
     * @param firstColumns its columns when the flow began, against which a column counts as new
     */
    public record FlowMemory(@Nullable String schema, List<String> keyColumns, List<String> firstColumns) {}

    public static Definition blank(Table table) {
        return new Definition(List.of(), table.history().scdType(), null, false, List.of(), Map.of());
    }

    Definition ordered(List<String> newKeys, @Nullable String newSequenceType) {
        return new Definition(newKeys, scdType, newSequenceType, partial, cells, flows);
    }

    Definition withCells(List<List<String>> newCells) {
        return new Definition(keys, scdType, sequenceType, partial, List.copyOf(newCells), flows);
    }

    Definition asPartial() {
        return new Definition(keys, scdType, sequenceType, true, cells, flows);
    }

    Definition remembering(String flow, FlowMemory memory) {
        Map<String, FlowMemory> all = new TreeMap<>(flows);
        all.put(flow, memory);
        return new Definition(keys, scdType, sequenceType, partial, cells, all);
    }
}
