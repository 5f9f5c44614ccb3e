package dev.silt.spec.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a table remembers. Its flows all agree on this.
 *
 * @param tombstoneRetention null for ever
 */
public record History(
        int scdType, ColumnChoice tracked, @Nullable Duration tombstoneRetention, Duration lateEventWindow) {}
