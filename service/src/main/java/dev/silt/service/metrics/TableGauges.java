package dev.silt.service.metrics;

import dev.silt.service.status.TableState;

/** A running table, as it can be looked at from any thread. */
public interface TableGauges {
    String name();

    TableState state();

    /** The messages that its sources hold and it has not read. */
    long lag();
}
