package dev.silt.bench.workload;

import dev.silt.bench.feed.Event;
import dev.silt.bench.feed.FeedTopic;
import dev.silt.bench.measure.Child;
import dev.silt.bench.measure.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Produces changes at a steady rate beside a running contender, and times each until it is readable. */
final class LiveFeed {
    static final int CHANGES_PER_SECOND = 5_000;
    private static final int MAX_DELAY_IN_CHANGES = 3 * CHANGES_PER_SECOND;
    private static final Duration TICK = Duration.ofMillis(2);
    private static final Duration STEP = Duration.ofMillis(250);
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private record Sent(long atNanos, int partition, long offset) {}

    private final FeedTopic topic;
    private final Child child;
    private long startNanos;
    private long produced;

    LiveFeed(FeedTopic topic, Child child) {
        this.topic = topic;
        this.child = child;
    }

    Durations measure(Duration warmUp, Duration window) throws IOException {
        // The warm-up begins once the contender has started and has worked off what the topic already held.
        restartClock();
        awaitReadable(produceFor(STEP), () -> LockSupport.parkNanos(STEP.toNanos()));
        restartClock();
        produceFor(warmUp);
        Collection<Sent> measured = produceFor(window);
        // The load stays on, or the last changes would meet an idle contender.
        awaitReadable(measured, () -> produceFor(STEP));
        return new Durations(
                measured.stream().mapToLong(sent -> readableAt(sent).orElseThrow() - sent.atNanos()));
    }

    private void restartClock() {
        startNanos = System.nanoTime();
        produced = 0;
    }

    private Collection<Sent> produceFor(Duration duration) {
        Collection<Sent> stored = new ConcurrentLinkedQueue<>();
        long total = produced + duration.toMillis() * CHANGES_PER_SECOND / 1000;
        while (produced < total) {
            if (System.nanoTime() - startNanos < TimeUnit.SECONDS.toNanos(produced) / CHANGES_PER_SECOND) {
                LockSupport.parkNanos(TICK.toNanos());
            } else {
                topic.feed().advance(MAX_DELAY_IN_CHANGES, event -> send(event, stored));
            }
        }
        topic.flush();
        return stored;
    }

    private void send(Event event, Collection<Sent> stored) {
        long now = System.nanoTime();
        produced++;
        topic.send(event, position -> stored.add(new Sent(now, position.partition(), position.offset())));
    }

    private void awaitReadable(Collection<Sent> changes, Runnable meanwhile) throws IOException {
        Map<Integer, Sent> lastByPartition = new HashMap<>();
        changes.forEach(sent -> lastByPartition.put(sent.partition(), sent));
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (lastByPartition.values().stream()
                .anyMatch(sent -> readableAt(sent).isEmpty())) {
            child.program().requireRunning();
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("No commit covered the changes within " + PATIENCE.toMinutes() + " minutes");
            }
            meanwhile.run();
        }
    }

    private OptionalLong readableAt(Sent sent) {
        return child.log().readableAtNanos(sent.partition(), sent.offset());
    }
}
