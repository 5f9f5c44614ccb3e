package dev.silt.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogWatcherTests {
    private static final String NEW_ROWS = "{\"add\":{\"path\":\"a.parquet\",\"dataChange\":true}}";
    private static final String COMPACTION = "{\"add\":{\"path\":\"b.parquet\",\"dataChange\":false}}";

    @TempDir
    Path table;

    private long now;

    @Test
    void anOffsetIsReadableFromTheFirstCommitBeyondIt() throws IOException {
        var watcher = new LogWatcher(table, () -> now);
        commit(0, NEW_ROWS, siltProgress(10));
        pollAt(100, watcher);
        commit(1, NEW_ROWS, siltProgress(20));
        pollAt(200, watcher);

        assertThat(watcher.readableAtNanos(2, 9)).hasValue(100);
        assertThat(watcher.readableAtNanos(2, 10)).hasValue(200);
        assertThat(watcher.readableAtNanos(2, 20)).isEmpty();
        assertThat(watcher.readableAtNanos(1, 0)).isEmpty();
    }

    @Test
    void thePeersOffsetsAreInItsCommitInfo() throws IOException {
        var watcher = new LogWatcher(table, () -> now);
        commit(0, "{\"commitInfo\":{\"userMetadata\":\"{\\\"orders\\\":{\\\"2\\\":10,\\\"0\\\":3}}\"}}", NEW_ROWS);
        pollAt(100, watcher);

        assertThat(watcher.readableAtNanos(2, 9)).hasValue(100);
        assertThat(watcher.readableAtNanos(0, 3)).isEmpty();
    }

    @Test
    void onlyNewCommitsThatChangeRowsAreCounted() throws IOException {
        commit(41, NEW_ROWS);
        var watcher = new LogWatcher(table, () -> now);
        commit(42, siltProgress(10));
        commit(43, NEW_ROWS);
        pollAt(100, watcher);
        commit(44, COMPACTION);
        commit(45, NEW_ROWS, COMPACTION);
        pollAt(200, watcher);

        assertThat(watcher.dataCommitNanos()).containsExactly(100, 200);
    }

    @Test
    void aKeyIsReachedByTheStatisticsOfTheFirstColumn() throws IOException {
        var watcher = new LogWatcher(table, () -> now);
        commit(0, NEW_ROWS);
        assertThat(watcher.hasReached(0)).isFalse();

        commit(1, "{\"add\":{\"stats\":\"{\\\"maxValues\\\":{\\\"id\\\":7,\\\"amount\\\":90}}\"}}", NEW_ROWS);
        assertThat(watcher.hasReached(7)).isTrue();
        assertThat(watcher.hasReached(8)).isFalse();
    }

    private void pollAt(long nanos, LogWatcher watcher) throws IOException {
        now = nanos;
        watcher.poll();
    }

    private void commit(long version, String... actions) throws IOException {
        Path log = Files.createDirectories(table.resolve("_delta_log"));
        Files.write(log.resolve("%020d.json".formatted(version)), List.of(actions));
    }

    private static String siltProgress(long nextOffset) {
        String configuration = "{\"flows\":{\"orders\":[{\"partition\":2,\"nextOffset\":" + nextOffset + "}]}}";
        return new ObjectMapper()
                .valueToTree(
                        Map.of("domainMetadata", Map.of("domain", "silt.progress", "configuration", configuration)))
                .toString();
    }
}
