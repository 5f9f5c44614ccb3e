package dev.silt.apply.batch;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a batch that is not full has waited long enough. Every commit writes again the whole deletion vector of
 * each file that it touches, so the next one waits until time and new changes have paid for what the last one cost.
 */
public final class Pace {
    private static final long SHORTEST_MILLIS = 400;
    private static final long CATCH_UP_MILLIS = 10_000;
    private static final long LONGEST_MILLIS = 60_000;
    private static final long CATCH_UP_BACKLOG = 20_000;
    private static final long BYTES_PER_MILLISECOND = 256;
    private static final long BYTES_PER_CHANGE = 512;

    private final long longestMillis;
    private long lastCommitMillis = Long.MIN_VALUE / 4096;
    private long lastCost;
    private long nextTurnMillis = Long.MIN_VALUE;

    public Pace(@Nullable Duration commitInterval) {
        longestMillis = commitInterval == null ? LONGEST_MILLIS : commitInterval.toMillis();
    }

    /** Whether a batch whose first change came at {@code firstMillis} should be committed now. */
    public boolean isDue(long nowMillis, long firstMillis, int changes, long backlog) {
        long waited = nowMillis - firstMillis;
        if (waited >= longestMillis) {
            return true;
        }
        if (backlog > CATCH_UP_BACKLOG) {
            return waited >= CATCH_UP_MILLIS;
        }
        long sinceCommit = nowMillis - lastCommitMillis;
        return nowMillis >= nextTurnMillis
                && sinceCommit >= SHORTEST_MILLIS
                && sinceCommit * BYTES_PER_MILLISECOND + changes * BYTES_PER_CHANGE >= lastCost;
    }

    public void started(long nowMillis) {
        lastCommitMillis = nowMillis;
    }

    public void paid(long rewrittenBytes) {
        lastCost = rewrittenBytes;
    }

    /** Where commits are slow, a quick writer that went on at once would win every race for a shared log. */
    void giveWay(long nowMillis, Duration othersTurns) {
        nextTurnMillis = nowMillis + Math.min(othersTurns.toMillis(), CATCH_UP_MILLIS);
    }
}
