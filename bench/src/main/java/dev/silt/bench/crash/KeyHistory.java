package dev.silt.bench.crash;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One key's states as the database committed them, beside its versions in an SCD 2 table. */
final class KeyHistory {
    record Version(
            long revision,
            long balance,
            long startMicros,
            @Nullable Long endMicros) {}

    private final Map<Long, Long> balanceByRevision = new HashMap<>(Map.of(0L, 0L));
    private final List<Version> versions = new ArrayList<>();
    private long firstStreamedRevision = Long.MAX_VALUE;

    /** @param streamed whether the state is surely later than the snapshot */
    void committed(long revision, long balance, boolean streamed) {
        balanceByRevision.put(revision, balance);
        if (streamed) {
            firstStreamedRevision = Math.min(firstStreamedRevision, revision);
        }
    }

    void replicated(Version version) {
        versions.add(version);
    }

    /** Empty if the versions are exactly the states from the snapshot on, in order, touching, with the last one open. */
    Optional<String> fault() {
        if (versions.isEmpty()) {
            return Optional.of("has no version");
        }
        versions.sort(Comparator.comparingLong(Version::revision).thenComparingLong(Version::startMicros));
        if (versions.get(0).revision() >= firstStreamedRevision) {
            return Optional.of("lacks the states before " + versions.get(0));
        }
        Version previous = null;
        for (Version version : versions) {
            if (!Objects.equals(balanceByRevision.get(version.revision()), version.balance())) {
                return Optional.of("was never in the state of " + version);
            }
            if (previous != null && version.revision() != previous.revision() + 1) {
                return Optional.of("skips or repeats a state between " + previous + " and " + version);
            }
            if (previous != null
                    && (!Objects.equals(previous.endMicros(), version.startMicros())
                            || previous.startMicros() > version.startMicros())) {
                return Optional.of("has intervals that do not follow each other in " + previous + " and " + version);
            }
            previous = version;
        }
        Version last = versions.get(versions.size() - 1);
        if (last.endMicros() != null || balanceByRevision.containsKey(last.revision() + 1)) {
            return Optional.of("lacks its current state after " + last);
        }
        return Optional.empty();
    }
}
