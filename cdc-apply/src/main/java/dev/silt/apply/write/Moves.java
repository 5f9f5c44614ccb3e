package dev.silt.apply.write;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.batch.Arrivals;
import dev.silt.apply.batch.Event;
import dev.silt.apply.batch.KeyGroups;
import dev.silt.apply.batch.PackedEvents;
import dev.silt.apply.batch.Role;
import dev.silt.apply.layout.Image;
import dev.silt.scd.Entry;
import dev.silt.scd.Timeline;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that the heirs of a batch leave. A batch is applied key by key, so the events of each key that is left
 * are first played on a copy of its timeline, up to the handover.
 *
 * <p>The rows may be far larger than the batch, so one is found ahead and held only where moves depend on each other.
 */
final class Moves {
    private final Pass pass;
    private final Effects effects;
    private final PackedEvents events;
    private final KeyGroups keys;
    /** The index of the last heir that leaves each key, by the key's position. */
    private final Int2IntOpenHashMap lastHeirs = new Int2IntOpenHashMap();

    private final Map<Integer, Rehearsal> rehearsals = new HashMap<>();
    private final Map<Integer, Optional<Image>> found = new HashMap<>();

    private record Rehearsal(Timeline<Image> timeline, Arrivals arrivals) {}

    /** @param allAhead finds every row before the first key is applied */
    Moves(Pass pass, Effects effects, PackedEvents events, KeyGroups keys, boolean allAhead) {
        this.pass = pass;
        this.effects = effects;
        this.events = events;
        this.keys = keys;
        int[] heirs = events.heirs().filter(this::hasHandover).toArray();
        for (int heir : heirs) {
            lastHeirs.put(keys.positionOf(heir - 1), heir);
        }
        for (int heir : heirs) {
            if (allAhead
                    || lastHeirs.get(keys.positionOf(heir)) > heir
                    || lastHeirs.get(keys.positionOf(heir - 1)) > heir) {
                found.put(heir, Optional.ofNullable(find(heir)));
            }
        }
    }

    /** The row that the event at this index inherits from: null if it is no heir, or if the row is unknown. */
    @Nullable
    Image inheritedBy(Event event, int index) {
        if (event.role() != Role.HEIR || !hasHandover(index)) {
            return null;
        }
        Optional<Image> row = found.get(index);
        return row == null ? find(index) : row.orElse(null);
    }

    /** A handover is missing if its key did not fit a type that has widened since. */
    private boolean hasHandover(int heir) {
        return heir > 0 && events.get(heir - 1).role() == Role.HANDOVER;
    }

    private @Nullable Image find(int heir) {
        int position = keys.positionOf(heir - 1);
        Rehearsal rehearsal = Objects.requireNonNullElseGet(rehearsals.remove(position), () -> rehearse(position));
        Entry<Image> entry = events.get(heir).entry();
        Image row = null;
        while (rehearsal.arrivals.index() < heir - 1) {
            Event event = requireNonNull(rehearsal.arrivals.next());
            int index = rehearsal.arrivals.index();
            if (index == heir - 1) {
                row = rehearsal.timeline.rowBefore(entry.sequence(), entry.unset());
            }
            if (event.role() != Role.SWEEP) {
                effects.apply(event, inheritedBy(event, index), keys.get(position), rehearsal.timeline);
            }
        }
        if (lastHeirs.get(position) > heir) {
            rehearsals.put(position, rehearsal);
        }
        return row;
    }

    private Rehearsal rehearse(int position) {
        Timeline<Image> timeline = pass.copyOf(keys.get(position));
        effects.begin(timeline);
        return new Rehearsal(timeline, keys.arrivals(position));
    }
}
