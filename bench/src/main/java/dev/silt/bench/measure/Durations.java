package dev.silt.bench.measure;

import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A sample of durations. */
public final class Durations {
    private final long[] sortedNanos;

    public Durations(LongStream nanos) {
        this.sortedNanos = nanos.sorted().toArray();
    }

    static Durations between(long[] instants) {
        return new Durations(
                IntStream.range(1, instants.length).mapToLong(index -> instants[index] - instants[index - 1]));
    }

    public int count() {
        return sortedNanos.length;
    }

    /** By nearest rank: the least sample that this share of the samples does not exceed. */
    public Duration percentile(int percent) {
        int rank = (int) ((sortedNanos.length * (long) percent + 99) / 100);
        return Duration.ofNanos(sortedNanos[rank - 1]);
    }
}
