package dev.silt.bench.workload;

import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;

/** What to run, and at what size. */
public record Plan(
        Set<Workload> workloads,
        long seed,
        int rows,
        int changes,
        int historyChanges,
        Duration warmUp,
        Duration window) {
    public static final int SCALE_FACTOR = 10;

    public boolean hasAny(Workload... wanted) {
        return Stream.of(wanted).anyMatch(workloads::contains);
    }
}
