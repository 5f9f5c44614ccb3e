package dev.silt.apply;

import dev.silt.core.change.LogPosition;
import dev.silt.scd.ModelEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A seeded source table under capture, with outages and snapshots. The model sees each whole state that capture showed,
 * and knows nothing of sweeps, moves or unsent values.
 */
final class RandomDatabase {
    static final String COLUMNS = "id INT, a INT, b INT, c INT";
    private static final int KEYS = 10;
    private static final int BODY = 3;

    private final Random random;
    private final CapturedTopic topic;
    private final TreeMap<Integer, List<Integer>> rows = new TreeMap<>();
    private final Map<Integer, List<ModelEvent>> seen = new HashMap<>();
    private int bodies;
    private int changes;
    private int sweeps;

    RandomDatabase(Random random, CapturedTopic topic) {
        this.random = random;
        this.topic = topic;
    }

    /** @param pause is called wherever a batch may end */
    void run(int transactions, Runnable pause) {
        IntStream.range(0, KEYS / 2).forEach(key -> rows.put(key, fresh()));
        snapshot(true, pause);
        for (int i = 0; i < transactions; i++) {
            if (random.nextInt(6) > 0) {
                transact(pause);
            } else {
                outage();
                snapshot(false, pause);
            }
        }
    }

    private void snapshot(boolean first, Runnable pause) {
        LogPosition firstAttempt = topic.beginSnapshot();
        LogPosition attempt = firstAttempt;
        while (random.nextInt(4) == 0) {
            read(attempt, rows.headMap(random.nextInt(KEYS)), pause);
            outage();
            attempt = topic.beginSnapshot();
        }
        read(attempt, rows, pause);
        observeAll((int) attempt.major());
        for (int later = random.nextInt(4); later > 0; later--) {
            transact(pause);
        }
        if (!first || !attempt.equals(firstAttempt)) {
            topic.sweep(attempt, firstAttempt);
            sweeps++;
            pause.run();
        }
    }

    private void read(LogPosition snapshot, Map<Integer, List<Integer>> part, Runnable pause) {
        part.forEach((key, row) -> {
            topic.read(withKey(key));
            changes++;
            observe(key, (int) snapshot.major());
            pause.run();
        });
    }

    private void outage() {
        for (int lost = random.nextInt(5); lost > 0; lost--) {
            rows.compute(random.nextInt(KEYS), (key, row) -> random.nextInt(3) == 0 ? fresh() : null);
        }
    }

    private void transact(Runnable pause) {
        int time = topic.begin();
        for (int count = 1 + random.nextInt(6); count > 0; count--) {
            change(random.nextInt(KEYS), random.nextInt(KEYS));
            changes++;
            pause.run();
        }
        observeAll(time);
    }

    private void change(int key, int other) {
        List<Integer> old = rows.get(key);
        int roll = random.nextInt(40);
        if (roll == 0) {
            rows.clear();
            topic.truncate();
        } else if (old == null) {
            // Often the row that the key had before, so that only a sweep tells that it was away.
            List<ModelEvent> past = seen.getOrDefault(key, List.of());
            rows.put(
                    key,
                    past.stream()
                            .filter(event -> event.kind() == ModelEvent.Kind.UPSERT && roll % 2 == 0)
                            .reduce((earlier, later) -> later)
                            .map(ModelEvent::cells)
                            .orElseGet(this::fresh));
            topic.insert(withKey(key));
        } else if (roll < 7) {
            rows.remove(key);
            topic.delete(key);
        } else {
            int target = rows.containsKey(other) ? key : other;
            boolean resent = random.nextInt(4) == 0;
            rows.remove(key);
            rows.put(
                    target,
                    List.of(
                            random.nextInt(4) == 0 ? 1 - old.get(0) : old.get(0),
                            random.nextInt(3),
                            resent ? ++bodies : old.get(2)));
            topic.update(key, resent ? -1 : BODY, withKey(target));
        }
    }

    private List<Integer> fresh() {
        return List.of(random.nextInt(2), random.nextInt(3), ++bodies);
    }

    private Object[] withKey(int key) {
        return Stream.concat(Stream.of(key), rows.get(key).stream()).toArray();
    }

    private void observeAll(int time) {
        IntStream.range(0, KEYS).forEach(key -> observe(key, time));
    }

    private void observe(int key, int time) {
        List<Integer> row = rows.get(key);
        seen.computeIfAbsent(key, unseen -> new ArrayList<>())
                .add(new ModelEvent(
                        row == null ? ModelEvent.Kind.DELETE : ModelEvent.Kind.UPSERT, time, 0, row, false));
    }

    /** @param tracked how many of the three columns open a version; -1 for SCD 1 */
    List<String> expected(int tracked) {
        return seen.entrySet().stream()
                .flatMap(key -> RandomFeed.rowsOf(key.getKey(), key.getValue(), tracked))
                .toList();
    }

    int changes() {
        return changes;
    }

    int sweeps() {
        return sweeps;
    }
}
