package dev.silt.service.metrics;

import dev.silt.capture.CaptureStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The metrics of one captured database. The registry holds it weakly, so its maker must keep it. */
final class CaptureMeters {
    private final MeterRegistry registry;
    private final String source;
    private final Supplier<CaptureStatus> status;

    CaptureMeters(MeterRegistry registry, String source, Supplier<CaptureStatus> status) {
        this.registry = registry;
        this.source = source;
        this.status = status;
        gauge("connected", "1 while the database's log is being read", now -> now.connected() ? 1 : 0);
        gauge("retained.bytes", "Log that the database keeps for Silt", now -> (double) now.retainedBytes());
        gauge("commit.age.seconds", "Time since the place in the log was stored in Kafka", CaptureMeters::commitAge);
        gauge(
                "snapshot.tables",
                "Tables that await or have their snapshot",
                now -> now.snapshotting().size());
        counter("changes", "Changes written to Kafka", now -> (double) now.changes());
        counter("snapshot.rows", "Snapshot rows written to Kafka", now -> (double) now.snapshotRows());
    }

    /** A line for {@code /readyz}, unless it is ready. */
    Optional<String> obstacle() {
        return status.get().connected() ? Optional.empty() : Optional.of(source + ": not connected");
    }

    private static double commitAge(CaptureStatus status) {
        Instant last = status.lastCommit();
        return last == null ? Double.NaN : Duration.between(last, Instant.now()).toMillis() / 1000.0;
    }

    private void gauge(String name, String description, ToDoubleFunction<CaptureStatus> value) {
        Gauge.builder("silt.capture." + name, this, meters -> value.applyAsDouble(meters.status.get()))
                .description(description)
                .tag("source", source)
                .register(registry);
    }

    private void counter(String name, String description, ToDoubleFunction<CaptureStatus> value) {
        FunctionCounter.builder("silt.capture." + name, this, meters -> value.applyAsDouble(meters.status.get()))
                .description(description)
                .tag("source", source)
                .register(registry);
    }
}
