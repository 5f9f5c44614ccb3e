package dev.silt.scd;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The promise, computed the slow way from all events at once. */
public final class NaiveModel {
    private NaiveModel() {}

    public record Version(List<Integer> cells, Integer start, Integer end) {}

    public static List<Version> table(List<ModelEvent> arrived, boolean history, int trackedCells) {
        List<ModelEvent> sorted = new ArrayList<>(arrived);
        sorted.sort(Comparator.comparingInt(ModelEvent::sequence));
        List<Version> versions = new ArrayList<>();
        List<Integer> row = null;
        Version open = null;
        for (int i = 0; i < sorted.size(); i++) {
            ModelEvent event = sorted.get(i);
            row = event.kind() == ModelEvent.Kind.UPSERT ? merge(row, event) : null;
            ModelEvent next = i + 1 < sorted.size() ? sorted.get(i + 1) : null;
            if (next != null
                    && (next.sequence() == event.sequence()
                            || (event.transaction() != 0 && next.transaction() == event.transaction()))) {
                continue;
            }
            if (open != null
                    && row != null
                    && open.cells().subList(0, trackedCells).equals(row.subList(0, trackedCells))) {
                open = new Version(row, open.start(), null);
                continue;
            }
            if (open != null) {
                versions.add(new Version(open.cells(), open.start(), event.label()));
            }
            open = row == null ? null : new Version(row, event.label(), null);
        }
        if (!history) {
            return row == null ? List.of() : List.of(new Version(row, null, null));
        }
        if (open != null) {
            versions.add(open);
        }
        return versions;
    }

    private static List<Integer> merge(List<Integer> row, ModelEvent event) {
        List<Integer> merged = new ArrayList<>(event.cells());
        for (int cell = 0; event.partial() && row != null && cell < merged.size(); cell++) {
            if (merged.get(cell) == null) {
                merged.set(cell, row.get(cell));
            }
        }
        return merged;
    }
}
