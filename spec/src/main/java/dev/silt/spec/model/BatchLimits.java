package dev.silt.spec.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Upper bounds on a table's batches: the tightest that any of its flows sets. Null leaves the choice to Silt. */
public record BatchLimits(
        @Nullable Duration commitInterval, @Nullable Integer maxRows) {}
