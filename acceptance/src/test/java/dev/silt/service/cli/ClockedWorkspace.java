package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;

/** A workspace whose clock stands still until the test moves it. */
abstract class ClockedWorkspace extends GraphWorkspace {
    static final String LANDING = """
            sources: {landing: {files: {path: landing, format: json}, schema: "id INT"}}
            """;
    static final String LOG = LANDING + "tables:\n  log: {streaming: SELECT * FROM STREAM(landing)}\n";

    private volatile Instant now = Instant.parse("2030-01-01T19:00:00Z");

    @BeforeEach
    void stopTheClock() {
        InstantSource source = () -> now;
        clock = source.withZone(ZoneOffset.UTC);
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    void landRow(int id) throws IOException {
        land("landing/" + id + ".json", "{\"id\": " + id + "}");
    }

    /** Waits until a triggered run has ended this many updates, and waits for the next. */
    static void awaitUpdates(Invocation run, int count) {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Invocation.PATIENCE)
                .untilAsserted(() -> assertThat(run.err().lines().map(line -> line.replaceFirst("\\S+ ", "")))
                        .filteredOn(line -> line.startsWith("The update has") || line.startsWith("The next update"))
                        .as(run::err)
                        .matches(lines -> lines.stream()
                                        .filter(line -> line.startsWith("The update"))
                                        .count()
                                == count)
                        .last()
                        .asString()
                        .startsWith("The next"));
    }
}
