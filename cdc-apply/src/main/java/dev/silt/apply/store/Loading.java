package dev.silt.apply.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.silt.apply.batch.Batch;
import dev.silt.apply.batch.Milestone;
import dev.silt.scd.Sequence;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Table;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Where a table stands with its snapshots and seeds. Its fields are part of the storage format.
 *
 * @param snapshots how many have begun, counting the last one that was swept as the first
 * @param seeded the flows whose seeds have been read to their ends
 * @param truncatedAt the label, in hexadecimal, of the first truncate without a position that came before a seed's end
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Loading(
        int snapshots, List<String> seeded, @Nullable String truncatedAt) {
    public static final Loading NONE = new Loading(0, List.of(), null);

    public Loading after(Batch batch, Table table) {
        int begun = snapshots;
        Set<String> ended = new TreeSet<>(seeded);
        for (Milestone milestone : batch.milestones()) {
            switch (milestone.kind()) {
                case COLUMNS -> {}
                case SNAPSHOT -> begun++;
                case SWEEP -> begun = 1;
                case SEEDED -> ended.add(milestone.flow());
            }
        }
        return new Loading(
                begun,
                List.copyOf(ended),
                truncatedAt == null && awaitsSeed(table) ? firstTruncate(batch) : truncatedAt);
    }

    private static @Nullable String firstTruncate(Batch batch) {
        return batch.truncates().stream()
                .map(truncate -> truncate.event().entry().sequence())
                .filter(Sequence::isByArrival)
                .findFirst()
                .map(sequence -> HexFormat.of().formatHex(sequence.label()))
                .orElse(null);
    }

    /** Every snapshot but the first ends in a sweep. */
    public boolean awaitsSweep() {
        return snapshots > 1;
    }

    public boolean awaitsSeed(Table table) {
        return table.flows().stream()
                .anyMatch(flow -> flow.mode() == ApplyChanges.Mode.SEED && !seeded.contains(flow.name()));
    }

    public @Nullable Sequence truncate() {
        return truncatedAt == null ? null : Sequence.byArrival(HexFormat.of().parseHex(truncatedAt));
    }
}
