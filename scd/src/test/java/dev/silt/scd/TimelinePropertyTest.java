package dev.silt.scd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TimelinePropertyTest {
    private static final int SEEDS = 4000;

    static Stream<Arguments> combinations() {
        return Stream.of(-1, 0, 1, 3)
                .flatMap(tracked -> Stream.of(false, true)
                        .flatMap(truncates -> Stream.of(false, true)
                                .map(partial -> Arguments.of(tracked >= 0, Math.max(tracked, 0), truncates, partial))));
    }

    @ParameterizedTest(name = "history {0}, tracked {1}, truncates {2}, partial {3}")
    @MethodSource("combinations")
    void anyOrderAndBatchingGivesTheModelsTable(boolean history, int tracked, boolean truncates, boolean partial) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            List<ModelEvent> feed = feed(random, truncates, partial, true);
            StoredKey key = new StoredKey(history, tracked);
            for (int from = 0; from < feed.size(); ) {
                int to = Math.min(feed.size(), from + 1 + random.nextInt(4));
                assertThat(key.apply(feed.subList(from, to).toArray(ModelEvent[]::new)))
                        .doesNotContain(Verdict.TOO_LATE);
                assertThat(key.table())
                        .as("seed %d: %s", seed, feed.subList(0, to))
                        .isEqualTo(NaiveModel.table(feed.subList(0, to), history, tracked));
                from = to;
            }
        }
    }

    @ParameterizedTest(name = "history {0}, tracked {1}, truncates {2}, partial {3}")
    @MethodSource("combinations")
    void replayWritesNothing(boolean history, int tracked, boolean truncates, boolean partial) {
        for (int seed = 0; seed < SEEDS / 4; seed++) {
            ModelEvent[] feed =
                    feed(new Random(seed), truncates, partial, false).toArray(ModelEvent[]::new);
            StoredKey key = new StoredKey(history, tracked);
            key.apply(feed);
            long written = key.rowsWritten();
            assertThat(key.apply(feed)).doesNotContain(Verdict.WON_TIE, Verdict.TOO_LATE);
            assertThat(key.rowsWritten()).as("seed %d", seed).isEqualTo(written);
        }
    }

    @ParameterizedTest(name = "history {0}, tracked {1}, partial {2}")
    @CsvSource({"false,0,false", "false,0,true", "true,0,true", "true,1,false", "true,1,true", "true,3,false"})
    void afterForgettingAnEventIsPlacedRightOrRefused(boolean history, int tracked, boolean partial) {
        int refused = 0;
        for (int seed = 0; seed < SEEDS * 3; seed++) {
            Random random = new Random(seed);
            StoredKey key = new StoredKey(history, tracked);
            List<ModelEvent> accepted = new ArrayList<>();
            for (ModelEvent event : feed(random, false, partial, false)) {
                if (key.apply(event).contains(Verdict.TOO_LATE)) {
                    refused++;
                } else {
                    accepted.add(event);
                }
                if (random.nextInt(3) == 0) {
                    key.forgetAll();
                }
                assertThat(key.table())
                        .as("seed %d: %s", seed, accepted)
                        .isEqualTo(NaiveModel.table(accepted, history, tracked));
            }
        }
        assertThat(refused).isPositive();
    }

    @ParameterizedTest(name = "tracked {0}, partial {1}")
    @CsvSource({"0,true", "1,false", "1,true", "3,false"})
    void eventsInOrderAreNeverTooLateEvenWhenForgettingSplitsATransaction(int tracked, boolean partial) {
        for (int seed = 0; seed < SEEDS; seed++) {
            List<ModelEvent> feed = inOrder(seed, partial);
            StoredKey key = new StoredKey(true, tracked);
            for (ModelEvent event : feed) {
                assertThat(key.apply(event)).as("seed %d: %s", seed, feed).doesNotContain(Verdict.TOO_LATE);
                key.forgetAll();
            }
            assertThat(key.table()).as("seed %d: %s", seed, feed).isEqualTo(NaiveModel.table(feed, true, tracked));
        }
    }

    private static List<ModelEvent> inOrder(int seed, boolean partial) {
        return feed(new Random(seed), true, partial, false).stream()
                .distinct()
                .sorted(Comparator.comparingInt(ModelEvent::sequence))
                .toList();
    }

    /** A sweep is such a truncate, for every row that its snapshot saw unchanged. */
    @ParameterizedTest(name = "tracked {0}, partial {1}")
    @CsvSource({"0,false", "0,true", "1,false", "1,true", "3,false"})
    void versionThatOutlivedATruncateStaysWholeWhenItsEventsAreForgotten(int tracked, boolean partial) {
        for (int seed = 0; seed < SEEDS * 3; seed++) {
            List<ModelEvent> feed = inOrder(seed, partial);
            StoredKey key = new StoredKey(true, tracked);
            key.apply(feed.toArray(ModelEvent[]::new));
            key.forgetAll();
            // Looking for erased rows derives the whole history again.
            key.revise(timeline -> timeline.erase(entry -> false));
            assertThat(key.table()).as("seed %d: %s", seed, feed).isEqualTo(NaiveModel.table(feed, true, tracked));
        }
    }

    private static List<ModelEvent> feed(Random random, boolean truncates, boolean partial, boolean ties) {
        List<ModelEvent> feed = new ArrayList<>();
        boolean transactions = random.nextBoolean();
        int sequence = 0;
        for (int count = 1 + random.nextInt(12); count > 0; count--) {
            sequence += ties && random.nextInt(5) == 0 ? 0 : 1;
            int roll = random.nextInt(10);
            ModelEvent.Kind kind = roll < 2
                    ? ModelEvent.Kind.DELETE
                    : roll == 2 && truncates ? ModelEvent.Kind.TRUNCATE : ModelEvent.Kind.UPSERT;
            List<Integer> cells = Stream.generate(() -> random.nextInt(3))
                    .limit(3)
                    .map(value -> value == 2 ? null : value)
                    .toList();
            ModelEvent event = new ModelEvent(
                    kind, sequence, transactions ? 1 + sequence / 3 : 0, cells, partial && random.nextInt(4) > 0);
            feed.addAll(Collections.nCopies(random.nextInt(6) == 0 ? 2 : 1, event));
        }
        Collections.shuffle(feed, random);
        return feed;
    }
}
