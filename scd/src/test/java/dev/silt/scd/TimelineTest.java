package dev.silt.scd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.scd.NaiveModel.Version;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private final StoredKey key = new StoredKey(true, 1);

    @Test
    void lateChangeSplitsARunOfRepeats() {
        key.apply(
                ModelEvent.upsert(5, 1), ModelEvent.upsert(10, 1), ModelEvent.upsert(15, 1), ModelEvent.upsert(20, 3));
        key.apply(ModelEvent.upsert(12, 2));
        assertThat(key.table())
                .containsExactly(version(1, 5, 12), version(2, 12, 15), version(1, 15, 20), version(3, 20, null));
    }

    @Test
    void eventInOrderReadsOneEntryOfALongHistory() {
        key.apply(IntStream.range(0, 1000)
                .mapToObj(i -> ModelEvent.upsert(i, i / 500))
                .toArray(ModelEvent[]::new));
        key.apply(ModelEvent.upsert(1000, 1));
        assertThat(key.entriesRead()).isEqualTo(1);
        assertThat(key.table()).containsExactly(version(0, 0, 500), version(1, 500, null));
    }

    @Test
    void forgottenRepeatsCanBeReplayedButNotSplit() {
        ModelEvent[] feed = {
            ModelEvent.upsert(5, 1), ModelEvent.upsert(10, 1), ModelEvent.upsert(15, 1), ModelEvent.upsert(20, 3)
        };
        key.apply(feed);
        assertThat(key.forgetAll()).isEqualTo(1);
        assertThat(key.apply(ModelEvent.upsert(7, 2))).containsExactly(Verdict.TOO_LATE);
        assertThat(key.apply(feed)).doesNotContain(Verdict.TOO_LATE);
        assertThat(key.apply(ModelEvent.upsert(17, 2))).containsExactly(Verdict.APPLIED);
        assertThat(key.table()).containsExactly(version(1, 5, 17), version(2, 17, 20), version(3, 20, null));
    }

    @Test
    void erasedVersionStaysAwayWhenReplayed() {
        ModelEvent[] feed = {
            ModelEvent.upsert(1, 7), ModelEvent.upsert(5, 1), ModelEvent.upsert(10, 1), ModelEvent.upsert(20, 3)
        };
        key.apply(feed);
        key.revise(timeline -> timeline.erase(entry -> entry.sequence().equals(StoredKey.sequence(10, 0))));
        key.apply(feed);
        assertThat(key.table()).containsExactly(version(7, 1, 5), version(3, 20, null));
    }

    @Test
    void eventWithoutAPositionFollowsWhatArrivedAndLabelsNeverFall() {
        key.apply(ModelEvent.upsert(10, 1), ModelEvent.of(ModelEvent.Kind.TRUNCATE, 12));
        key.revise(timeline -> timeline.apply(
                Entry.upsert(Sequence.byArrival(StoredKey.sequence(3, 0).label()), List.of(2), Entry.NO_CELLS)));
        assertThat(key.table()).containsExactly(version(1, 10, 12), version(2, 12, null));
    }

    @Test
    void tieIsToldFromDuplicate() {
        assertThat(key.apply(ModelEvent.upsert(1, 1), ModelEvent.upsert(1, 1), ModelEvent.upsert(1, 2)))
                .containsExactly(Verdict.APPLIED, Verdict.DUPLICATE, Verdict.WON_TIE);
    }

    private static Version version(int value, int start, Integer end) {
        return new Version(List.of(value), start, end);
    }
}
