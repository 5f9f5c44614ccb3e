package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Statements that change a table while its pipeline runs. */
class WritesBesideRunTest extends GraphWorkspace {
    @Test
    void deletesAndUpdatesGetThroughASteadyFeed() throws Exception {
        define("""
                tables:
                  log: {streaming: SELECT * FROM STREAM(cities), commit_interval: 100ms}
                  towns: {apply_changes: $CITIES, commit_interval: 100ms}}
                """);
        AtomicInteger sent = new AtomicInteger();
        Runnable sendOne = () -> send(city(sent.incrementAndGet(), "Oslo", 1));
        ScheduledExecutorService feed = Executors.newSingleThreadScheduledExecutor();
        try (Invocation run = silt("run")) {
            Future<?> feeding = feed.scheduleWithFixedDelay(sendOne, 0, 50, TimeUnit.MILLISECONDS);
            Invocation.eventually(() -> List.of("log", "towns")
                    .forEach(table -> assertThat(stored(table, "id")).contains("2")));
            silt("sql", "DELETE FROM log WHERE id % 1000000 = 1", "--write").exits(0);
            silt("sql", "UPDATE towns SET city = 'Lima' WHERE id % 1000000 = 2", "--write")
                    .exits(0);
            feeding.cancel(false);
            feed.submit(sendOne).get();

            awaitStatus("log", "rows", sent.get() - 1);
            awaitStatus("towns", "rows", sent.get());
            run.stop().exits(0);
        } finally {
            feed.shutdownNow();
        }
        assertThat(stored("log", "id")).doesNotHaveDuplicates().doesNotContain("1");
        assertThat(stored("towns", "id", "city")).contains("1 Oslo", "2 Lima");
    }

    @Test
    void aRestoredTableStopsWhileIdleAndIsResumed() throws IOException {
        defineOffline("""
                sources: {landing: {files: {path: landing, format: csv}}}
                tables:
                  bronze: {streaming: SELECT * FROM STREAM(landing)}
                  silver: {streaming: SELECT * FROM STREAM(bronze)}
                  other: {streaming: SELECT * FROM STREAM(landing)}
                """);
        land("landing/1.csv", "id", "1");
        try (Invocation run = silt("run")) {
            awaitStatus("silver", "rows", 1);
            awaitStatus("other", "rows", 1);
            Map<String, Long> versions = Map.of("silver", versionOf("silver"), "other", versionOf("other"));
            land("landing/2.csv", "id", "2");
            for (String table : versions.keySet()) {
                awaitStatus(table, "rows", 2);
                // By a path that names no table, so that the run is not told, as by another engine.
                Path link = Files.createSymbolicLink(folder.resolve("link_" + table), folder.resolve("lake/" + table));
                silt("sql", "RESTORE delta.`%s` VERSION AS OF %d".formatted(link, versions.get(table)), "--write")
                        .exits(0);
                awaitStatus(table, "state", "failed");
                silt("resume", table).exits(0);
                Invocation.eventually(() -> assertThat(stored(table, "id")).containsExactly("1", "2"));
            }
            run.stop().exits(0);
        }
    }
}
