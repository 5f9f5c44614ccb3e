package dev.silt.bench.feed;

import java.util.Map;

/** The broker that workloads are fed through. */
public final class FeedBroker {
    /** The feed needs no fsync, and a saturated machine must not make the broker fence itself. */
    public static final Map<String, String> OVERRIDES =
            Map.of("log.flush.interval.messages", String.valueOf(Long.MAX_VALUE), "broker.session.timeout.ms", "60000");

    private FeedBroker() {}
}
