package dev.silt.spec.model;

import java.time.Instant;

/** Where a new flow begins to read. */
public sealed interface StartFrom {
    /** At offset 0; a topic whose start has expired is refused. */
    record Beginning() implements StartFrom {}

    /** At a snapshot in a captured topic, whatever the flow has read before. */
    record Snapshot(long offset) implements StartFrom {}

    record Earliest() implements StartFrom {}

    record Latest() implements StartFrom {}

    record Timestamp(Instant time) implements StartFrom {}
}
