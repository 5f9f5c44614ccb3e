package dev.silt.service.run;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Waits that double up to a minute. */
final class Backoff {
    private static final Duration FIRST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofMinutes(1);

    private Duration next = FIRST;

    synchronized Duration next() {
        Duration wait = next;
        next = Collections.min(List.of(wait.multipliedBy(2), LONGEST));
        return wait;
    }

    synchronized void reset() {
        next = FIRST;
    }
}
