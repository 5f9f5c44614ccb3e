package dev.silt.bench.report;

import dev.silt.bench.measure.Usage;
import java.time.Duration;

/** One contender's outcome in one workload: the time that is compared, and what else is worth knowing. */
public record Result(Duration time, Usage usage, String detail) {}
