package dev.silt.apply.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.silt.apply.batch.Batch;
import dev.silt.apply.batch.Milestone;
import dev.silt.core.error.UserError;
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
 * @param closedToSeeds whether such a truncate came while no seed was awaited, and so left nothing to hold one back
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Loading(
        int snapshots,
        List<String> seeded,
        @Nullable String truncatedAt,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean closedToSeeds) {
    public static final Loading NONE = new Loading(0, List.of(), null, false);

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
        String truncate = firstTruncate(batch);
        boolean seeding = awaitsSeed(table);
        return new Loading(
                begun,
                List.copyOf(ended),
                truncatedAt == null && seeding ? truncate : truncatedAt,
                closedToSeeds || (truncate != null && !seeding));
    }

    public void requireOpenToSeeds(Table table) {
        if (closedToSeeds && awaitsSeed(table)) {
            throw new UserError(
                    "Table " + table.name()
                            + " has had a truncate without a log position, whose rows a new seed would bring back",
                    "Remove `seed`, or rebuild the table with --full-refresh.");
        }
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
