package dev.silt.apply;

import dev.silt.core.change.LogPosition;
import dev.silt.core.change.Operation;
import dev.silt.scd.ModelEvent;
import dev.silt.scd.ModelEvent.Kind;
import dev.silt.scd.NaiveModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A seeded feed over a few keys, shuffled and with duplicates, and the table that the naive model makes of it. */
final class RandomFeed {
    private static final int KEYS = 12;

    /** @param tracked how many of the three columns open a version; -1 for SCD 1 */
    record Kinds(int tracked, boolean truncates, boolean partial, boolean logOrder) {
        static Stream<Kinds> all() {
            List<Boolean> both = List.of(false, true);
            return Stream.of(-1, 1, 3)
                    .flatMap(tracked -> both.stream()
                            .flatMap(truncates -> both.stream()
                                    .flatMap(partial ->
                                            both.stream().map(log -> new Kinds(tracked, truncates, partial, log)))));
        }
    }

    private record Keyed(int key, ModelEvent event) {}

    private final Kinds kinds;
    private final List<Keyed> events = new ArrayList<>();
    private int sent;
    private boolean seeded;

    RandomFeed(Kinds kinds, Random random, int size) {
        this.kinds = kinds;
        for (int sequence = 1; events.size() < size; sequence += random.nextInt(8) == 0 ? 0 : 1) {
            int roll = random.nextInt(100);
            Kind kind = roll < 20 ? Kind.DELETE : roll < 23 && kinds.truncates ? Kind.TRUNCATE : Kind.UPSERT;
            List<Integer> cells = Stream.generate(() -> random.nextInt(3))
                    .limit(3)
                    .map(value -> value == 2 ? null : value)
                    .toList();
            Keyed event = new Keyed(
                    random.nextInt(KEYS),
                    new ModelEvent(kind, sequence, kinds.logOrder ? 1 + sequence / 4 : 0, cells, kinds.partial));
            events.addAll(Collections.nCopies(random.nextInt(8) == 0 ? 2 : 1, event));
        }
        Collections.shuffle(events, random);
    }

    /** Scatters the rows of a seed, whose sequence is 0, after the first event. */
    RandomFeed seeded(Random random) {
        seeded = true;
        int first = IntStream.range(0, events.size())
                .filter(i -> events.get(i).event.kind() != Kind.TRUNCATE)
                .findFirst()
                .orElseThrow();
        for (int key = 0; key < KEYS; key++) {
            ModelEvent row = new ModelEvent(Kind.UPSERT, 0, 0, List.of(random.nextInt(2), 7, 8), false);
            events.add(first + 1 + random.nextInt(events.size() - first), new Keyed(key, row));
        }
        return this;
    }

    static String history(int tracked) {
        return tracked < 0
                ? ""
                : ", scd_type: 2, track_history: " + List.of("a", "b", "c").subList(0, tracked);
    }

    Rig rig(Path folder, String tableKeys) {
        String order = kinds.logOrder
                ? "from: log"
                : "from: rows, sequence_by: seq, delete_when: gone, truncate_when: wiped, ignore_null_updates: "
                        + kinds.partial;
        return new Rig(
                folder,
                "id INT, a INT, b INT, c INT, seq INT, gone BOOLEAN, wiped BOOLEAN",
                tableKeys + "apply_changes: {commit_interval: 1ms, keys: id, columns: [id, a, b, c], " + order
                        + history(kinds.tracked) + (seeded ? ", seed: export" : "") + "}");
    }

    boolean hasMore() {
        return sent < events.size();
    }

    int sent() {
        return sent;
    }

    /** In log order a partial event's nulls are values that the database did not send again. */
    void send(Rig rig, int count) {
        for (int end = Math.min(events.size(), sent + count); sent < end; sent++) {
            ModelEvent event = events.get(sent).event;
            List<Integer> cells = event.cells();
            Object[] values = {
                event.kind() == Kind.TRUNCATE ? null : events.get(sent).key,
                cells.get(0),
                cells.get(1),
                cells.get(2),
                event.sequence(),
                event.kind() == Kind.DELETE,
                event.kind() == Kind.TRUNCATE
            };
            BitSet unchanged = new BitSet();
            IntStream.range(0, 3)
                    .filter(i -> kinds.partial && cells.get(i) == null)
                    .forEach(i -> unchanged.set(i + 1));
            if (event.sequence() == 0) {
                rig.send("t.seed", Operation.UPSERT, null, 999, null, Arrays.copyOf(values, 4));
            } else if (kinds.logOrder) {
                rig.send(
                        "t",
                        Operation.valueOf(event.kind().name()),
                        new LogPosition(0, event.sequence(), 0, 0, event.transaction()),
                        event.label(),
                        unchanged,
                        values);
            } else {
                rig.row(values);
            }
        }
    }

    List<String> expected() {
        List<String> rows = new ArrayList<>();
        for (int key = 0; key < KEYS; key++) {
            int id = key;
            List<ModelEvent> own = events.subList(0, sent).stream()
                    .filter(keyed -> keyed.key == id || keyed.event.kind() == Kind.TRUNCATE)
                    .map(Keyed::event)
                    .toList();
            rowsOf(id, own, kinds.tracked).forEach(rows::add);
        }
        return rows;
    }

    /** What the model makes of one key's events, as a rig prints rows. */
    static Stream<String> rowsOf(int key, List<ModelEvent> events, int tracked) {
        return NaiveModel.table(events, tracked >= 0, Math.max(0, tracked)).stream()
                .map(version -> key + " "
                        + version.cells().stream().map(String::valueOf).collect(Collectors.joining(" "))
                        + (tracked < 0 ? "" : " " + version.start() + " " + version.end()));
    }
}
