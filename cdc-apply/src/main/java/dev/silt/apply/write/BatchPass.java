package dev.silt.apply.write;

import dev.silt.apply.ChangeCounts;
import dev.silt.apply.Outcome;
import dev.silt.apply.batch.Batch;
import dev.silt.apply.batch.Event;
import dev.silt.apply.batch.PackedEvents;
import dev.silt.apply.batch.Rejection;
import dev.silt.apply.layout.Image;
import dev.silt.core.change.Operation;
import dev.silt.scd.Sequence;
import dev.silt.scd.Timeline;
import dev.silt.scd.Verdict;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** Applies the events of a batch, key by key, and counts what became of them. */
final class BatchPass {
    private static final String TOO_LATE =
            "it comes too late to be placed with certainty, because tombstone_retention or late_event_window has run out for the events around it";

    private static final String FILTERED_AWAY =
            "it brings a row back into `where` and does not send all its values again; on Postgres, REPLICA IDENTITY FULL sends them";

    private static final int PREFETCHED_KEYS = 128;

    private final Pass pass;
    private final ChangeCounts counts = new ChangeCounts();
    private final List<Rejection> rejections;
    private final List<Batch.Truncate> truncates = new ArrayList<>();
    private final PackedEvents events;
    private final int[] order;
    /** Where in the order each key's events begin, and one more for the end. */
    private final IntArrayList starts = new IntArrayList();

    /** @param forgottenEvents the highest sequence among the SCD 2 events whose window ran out */
    BatchPass(Pass pass, Batch batch, @Nullable Sequence forgottenEvents) {
        this.pass = pass;
        this.rejections = new ArrayList<>(batch.rejections());
        this.events = batch.events();
        this.order = events.sortedByKey();
        for (int i = 0; i < order.length; i++) {
            if (i == 0 || !events.haveSameKey(order[i - 1], order[i])) {
                starts.add(i);
            }
        }
        starts.add(order.length);
        batch.truncates().forEach(truncate -> admit(truncate, forgottenEvents));
    }

    private void admit(Batch.Truncate truncate, @Nullable Sequence forgottenEvents) {
        Sequence sequence = truncate.event().entry().sequence();
        boolean known = pass.knowsTruncate(sequence);
        if (!sequence.isByArrival() && !known) {
            if (forgottenEvents != null && !forgottenEvents.isBefore(sequence)) {
                rejections.add(truncate.event().reject(TOO_LATE));
                return;
            }
            pass.addTruncate(sequence);
        }
        truncates.add(truncate);
        counts.add(Operation.TRUNCATE, known ? Outcome.DUPLICATE : Outcome.APPLIED);
    }

    ChangeCounts run() {
        List<byte[]> keys = new Keys();
        if (truncates.isEmpty()) {
            pass.revise(keys, this::applyToKey);
        } else {
            pass.reviseAll(keys, this::applyToKey);
        }
        counts.addQuarantined(rejections.size());
        return counts;
    }

    List<Rejection> rejections() {
        return rejections;
    }

    private void applyToKey(byte[] key, int position, Timeline<Image> timeline) {
        int nextTruncate = 0;
        for (int i = position < 0 ? 0 : starts.getInt(position);
                position >= 0 && i < starts.getInt(position + 1);
                i++) {
            while (nextTruncate < truncates.size()
                    && truncates.get(nextTruncate).after() <= order[i]) {
                truncate(timeline, truncates.get(nextTruncate++).event());
            }
            Event event = events.get(order[i]);
            if (event.needsRow() && timeline.isDeletedBefore(event.entry().sequence())) {
                rejections.add(event.reject(FILTERED_AWAY));
            } else {
                count(event, timeline.apply(event.entry()));
            }
        }
        while (nextTruncate < truncates.size()) {
            truncate(timeline, truncates.get(nextTruncate++).event());
        }
    }

    /** The distinct keys, in order. */
    private final class Keys extends AbstractList<byte[]> implements RandomAccess {
        @Override
        public byte[] get(int position) {
            if (position % PREFETCHED_KEYS == 0) {
                events.prefetch(
                        order, starts.getInt(position), starts.getInt(Math.min(size(), position + PREFETCHED_KEYS)));
            }
            return events.key(order[starts.getInt(position)]);
        }

        @Override
        public int size() {
            return starts.size() - 1;
        }
    }

    private static void truncate(Timeline<Image> timeline, Event truncate) {
        if (truncate.entry().sequence().isByArrival()) {
            timeline.apply(truncate.entry());
        } else {
            timeline.truncate(truncate.entry().sequence());
        }
    }

    private void count(Event event, Verdict verdict) {
        boolean filtered =
                event.operation() == Operation.UPSERT && event.entry().isDelete();
        switch (verdict) {
            case APPLIED, WON_TIE -> counts.add(event.operation(), filtered ? Outcome.FILTERED : Outcome.APPLIED);
            case STALE -> counts.add(event.operation(), Outcome.STALE);
            case DUPLICATE -> counts.add(event.operation(), Outcome.DUPLICATE);
            case TOO_LATE -> rejections.add(event.reject(TOO_LATE));
        }
        if (verdict == Verdict.WON_TIE) {
            counts.addConflictingTie();
        }
    }
}
