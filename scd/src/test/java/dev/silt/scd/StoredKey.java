package dev.silt.scd;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One key kept in memory the way a table keeps it: only revisions change what is stored. */
final class StoredKey implements Values<List<Integer>> {
    private final boolean history;
    private final int trackedCells;
    private final Truncates truncates = new Truncates();
    private final TreeMap<Sequence, Entry<List<Integer>>> entries = new TreeMap<>(Sequence::compare);
    private Sequence forgottenDeletes;
    private Sequence forgottenEvents;
    private long nextRow;
    private int entriesRead;

    StoredKey(boolean history, int trackedCells) {
        this.history = history;
        this.trackedCells = trackedCells;
    }

    static Sequence sequence(int value, int transaction) {
        byte[] order = ByteBuffer.allocate(4).putInt(value).array();
        return new Sequence(
                order,
                0,
                0,
                transaction,
                transaction == 0
                        ? order
                        : ByteBuffer.allocate(4).putInt(transaction).array());
    }

    List<Verdict> apply(ModelEvent... batch) {
        Arrays.stream(batch)
                .filter(event -> event.kind() == ModelEvent.Kind.TRUNCATE)
                .forEach(event -> truncates.add(sequence(event.sequence(), event.transaction())));
        List<Verdict> verdicts = new ArrayList<>();
        revise(timeline -> Arrays.stream(batch).forEach(event -> verdicts.add(apply(timeline, event))));
        return verdicts;
    }

    private static Verdict apply(Timeline<List<Integer>> timeline, ModelEvent event) {
        Sequence sequence = sequence(event.sequence(), event.transaction());
        if (event.kind() == ModelEvent.Kind.TRUNCATE) {
            timeline.truncate(sequence);
            return Verdict.APPLIED;
        }
        BitSet unset = new BitSet();
        IntStream.range(0, event.cells().size())
                .filter(cell -> event.partial() && event.cells().get(cell) == null)
                .forEach(unset::set);
        return timeline.apply(
                event.kind() == ModelEvent.Kind.DELETE
                        ? Entry.delete(sequence)
                        : Entry.upsert(sequence, event.cells(), unset));
    }

    int forgetAll() {
        List<Entry<List<Integer>>> dropped = new ArrayList<>();
        revise(timeline -> dropped.addAll(timeline.forget(entry -> true)));
        dropped.stream()
                .filter(Entry::isDelete)
                .forEach(entry -> forgottenDeletes = entry.sequence().max(forgottenDeletes));
        dropped.stream()
                .filter(entry -> !entry.isDelete())
                .forEach(entry -> forgottenEvents = entry.sequence().max(forgottenEvents));
        return dropped.size();
    }

    void revise(Consumer<Timeline<List<Integer>>> work) {
        Rules<List<Integer>> rules = new Rules<>(this, truncates, forgottenDeletes, forgottenEvents);
        Iterator<Entry<List<Integer>>> newestFirst = List.copyOf(
                        entries.descendingMap().values())
                .stream()
                .peek(entry -> entriesRead++)
                .iterator();
        Entry<List<Integer>> last = newestFirst.hasNext() ? newestFirst.next() : null;
        assertThat(last == null || !last.placement().has(Placement.PAST)).isTrue();
        Timeline<List<Integer>> timeline = history ? rules.history(last, newestFirst) : rules.latest(last);
        work.accept(timeline);
        Revision<List<Integer>> revision = timeline.revision();
        revision.removed()
                .forEach(entry -> assertThat(entries.remove(entry.sequence())).isSameAs(entry));
        for (Entry<List<Integer>> entry : revision.added()) {
            Entry<List<Integer>> saved = new Entry<>(
                    entry.sequence(),
                    entry.values(),
                    entry.unset(),
                    entry.provenance(),
                    entry.placement(),
                    nextRow++,
                    0);
            assertThat(entries.put(entry.sequence(), saved)).isNull();
        }
    }

    List<NaiveModel.Version> table() {
        return entries.values().stream()
                .filter(Entry::isShown)
                .map(entry -> new NaiveModel.Version(
                        entry.values(),
                        number(entry.placement().start()),
                        number(entry.placement().end())))
                .toList();
    }

    int entriesRead() {
        return entriesRead;
    }

    long rowsWritten() {
        return nextRow;
    }

    private static Integer number(byte[] label) {
        return label == null ? null : ByteBuffer.wrap(label).getInt();
    }

    @Override
    public boolean same(List<Integer> left, List<Integer> right) {
        return left.equals(right);
    }

    @Override
    public boolean sameTracked(List<Integer> left, List<Integer> right) {
        return left.subList(0, trackedCells).equals(right.subList(0, trackedCells));
    }

    @Override
    public List<Integer> withCells(List<Integer> row, BitSet cells, List<Integer> from) {
        List<Integer> result = new ArrayList<>(row);
        cells.stream().forEach(cell -> result.set(cell, from == null ? null : from.get(cell)));
        return result;
    }

    @Override
    public BitSet allCells() {
        return BitSet.valueOf(new long[] {0b111});
    }
}
