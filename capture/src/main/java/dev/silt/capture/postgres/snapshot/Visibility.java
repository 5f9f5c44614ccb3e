package dev.silt.capture.postgres.snapshot;

import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;

/** Which committed transactions a snapshot sees, by the 32 bits of their ids that the log gives. */
record Visibility(int oldestRunning, int firstUnborn, Set<Integer> running) implements LongPredicate {

    /** From {@code xmin:xmax:running,running}, with ids of 64 bits. */
    static Visibility parse(String snapshot) {
        List<Integer> ids = Pattern.compile("[:,]")
                .splitAsStream(snapshot)
                .map(id -> (int) Long.parseUnsignedLong(id))
                .toList();
        return new Visibility(ids.get(0), ids.get(1), Set.copyOf(ids.subList(2, ids.size())));
    }

    /** Ids wrap around, so one is older than another when their difference is negative. */
    @Override
    public boolean test(long transaction) {
        int id = (int) transaction;
        return id - oldestRunning < 0 || (id - firstUnborn < 0 && !running.contains(id));
    }
}
