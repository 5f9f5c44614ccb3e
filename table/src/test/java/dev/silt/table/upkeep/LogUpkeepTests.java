package dev.silt.table.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.silt.table.log.DataFile;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.InterceptedFolder;
import dev.silt.table.log.InterceptedFolder.Hook;
import dev.silt.table.log.Snapshot;
import dev.silt.table.log.TableProperties;
import dev.silt.table.log.TestTable;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogUpkeepTests {
    private static final Duration PAST_RETENTION = Duration.ofHours(13);
    private static final Duration PAST_SWEEP = Duration.ofHours(2);

    @TempDir
    Path root;

    private TestTable table;

    @BeforeEach
    void createTable() {
        table = new TestTable(root);
        table.log.commit(TestTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "3")));
    }

    @Test
    void upkeepIsDueAtFirstAndThenByVersionsOrTime() {
        LogUpkeep upkeep = new LogUpkeep(table.folder, table.clock);
        assertThat(upkeep.isDue(table.snapshot())).isTrue();
        upkeep.run(table.snapshot(), Set.of());
        DataFile file = table.append(1, 2);
        assertThat(upkeep.isDue(table.delete(0, file))).isFalse();
        assertThat(upkeep.isDue(table.compact())).isTrue();
        upkeep.run(table.snapshot(), Set.of());
        assertThat(upkeep.isDue(table.snapshot())).isFalse();
        table.clock.advance(PAST_SWEEP);
        assertThat(upkeep.isDue(table.snapshot())).isTrue();
    }

    @Test
    void vacuumTakesExpiredAndOrphanedFilesAndNothingElse() throws IOException {
        DataFile replaced = table.append(1, 2);
        String vector = table.delete(0, replaced)
                .files()
                .get(replaced.path())
                .deletionVector()
                .relativePath();
        List<String> expiring =
                List.of(replaced.path(), vector, touch("_change_data/p=1/a.parquet"), touch("_p=1/orphan.parquet"));
        List<String> foreign = List.of(
                touch("notes.txt"),
                touch("_silt/spark/a.parquet"),
                touch("inner/b.parquet"),
                touch("inner/_delta_log/x"));
        String staged = touch("_delta_log/.00000000000000000009.json.x.tmp");
        table.compact();

        runAfter(PAST_SWEEP);
        assertThat(expiring).allMatch(this::exists);
        assertThat(exists(staged)).isFalse();
        runAfter(PAST_RETENTION);

        assertThat(expiring).noneMatch(this::exists);
        assertThat(foreign).allMatch(this::exists);
        assertThat(table.ids(table.snapshot())).containsExactly(2L);
    }

    @Test
    void vacuumSparesFilesThatAwaitTheirCommit() {
        DataFile compacting = table.file(1);
        table.log.commit(TestTable.create(Map.of(TableProperties.FILE_RETENTION, "0 hours")));
        runAfter(Duration.ofMinutes(30));
        assertThat(exists(compacting.path())).isTrue();

        DataFile stalled = table.file(2);
        root.resolve(stalled.path()).toFile().setLastModified(table.clock.millis());
        runAfter(PAST_RETENTION);
        assertThat(exists(stalled.path())).isTrue();
    }

    @Test
    void aFencedWriterDeletesNothing() throws IOException {
        String ledger = touch("_silt/ledger/theirs.parquet");
        TestTable successor = new TestTable(root);
        DataFile theirs = successor.append(1);

        runAfter(PAST_RETENTION);
        runAfter(PAST_RETENTION);

        assertThat(List.of(ledger, theirs.path())).allMatch(this::exists);
    }

    @Test
    void aLedgerFileStaysOneRetentionAfterItWasLastLive() throws IOException {
        String ledger = touch("_silt/ledger/a.parquet");
        table.append(1);
        runAfter(PAST_RETENTION, ledger);
        runAfter(PAST_SWEEP);
        // A restore brings it back before the next sweep is due.
        runAfter(Duration.ZERO, ledger);
        runAfter(PAST_RETENTION);
        runAfter(Duration.ofHours(11));
        assertThat(exists(ledger)).isTrue();

        runAfter(PAST_SWEEP);
        assertThat(exists(ledger)).isFalse();
    }

    @Test
    void aCheckpointKeepsOneTombstoneForEachVectorFile() throws IOException {
        DataFile[] files =
                Stream.generate(() -> table.append(1, 2, 3, 4, 5, 6)).limit(20).toArray(DataFile[]::new);
        for (int position = 0; position < 5; position++) {
            table.delete(position, files);
        }
        runAfter(Duration.ZERO);

        int protocolMetadataAndOwner = 3;
        assertThat(new ObjectMapper()
                        .readTree(root.resolve("_delta_log/_last_checkpoint").toFile())
                        .path("size")
                        .asInt())
                .isEqualTo(protocolMetadataAndOwner + files.length + 4);
    }

    @Test
    void theLogIsNotCleanedUpToAnUnreadableCheckpoint() throws IOException {
        table.delete(0, table.append(1, 2));
        touch("_delta_log/00000000000000000002.checkpoint.parquet");

        assertThatThrownBy(() -> runAfter(PAST_RETENTION)).isInstanceOf(RuntimeException.class);
        assertThat(table.ids(DeltaLog.latest(table.folder).orElseThrow())).containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void everyRetainedVersionStaysReadableThroughShortRunsThatFail(int seed) throws IOException {
        Random random = new Random(seed);
        Hook sometimesFail = (method, path) -> {
            if (method.matches("put|putIfAbsent|delete") && random.nextInt(25) == 0) {
                throw new IOException("Injected");
            }
        };
        TableFolder failing = InterceptedFolder.of(table.folder, sometimesFail, sometimesFail);
        Map<Snapshot, List<Long>> history = new LinkedHashMap<>();
        for (long step = 0; step < 40; step++) {
            DataFile[] live = table.snapshot().files().values().stream()
                    .filter(file -> file.liveRecords() > 1)
                    .toArray(DataFile[]::new);
            if (live.length == 0 || random.nextInt(3) == 0) {
                table.append(3 * step, 3 * step + 1, 3 * step + 2);
            } else if (random.nextInt(3) == 0
                    || Stream.of(live)
                            .anyMatch(file -> file.deletionVector() != null
                                    && file.deletionVector().cardinality() == 2)) {
                table.compact();
            } else {
                table.delete(
                        (int) Stream.of(live)
                                .mapToLong(file -> file.records() - file.liveRecords())
                                .max()
                                .orElseThrow(),
                        live);
            }
            history.put(table.snapshot(), table.ids(table.snapshot()));
            table.clock.advance(Duration.ofMinutes(random.nextInt(300)));
            try {
                new LogUpkeep(failing, table.clock).run(table.snapshot(), Set.of());
            } catch (UncheckedIOException injected) {
                assertThat(injected).hasRootCauseMessage("Injected");
            }
            history.keySet()
                    .removeIf(old -> old.timestamp()
                            < table.clock.millis() - Duration.ofHours(12).toMillis());
            history.forEach((old, ids) -> assertThat(
                            table.ids(DeltaLog.at(table.folder, old.version()).orElseThrow()))
                    .containsExactlyInAnyOrderElementsOf(ids));
        }

        assertThat(DeltaLog.commit(table.folder, 20)).isEmpty();
        assertThat(table.folder.list("")).hasSizeLessThan(25);
    }

    /** Each run has a new instance, as after a restart. */
    private void runAfter(Duration wait, String... liveHiddenFiles) {
        table.clock.advance(wait);
        new LogUpkeep(table.folder, table.clock).run(table.snapshot(), Set.of(liveHiddenFiles));
    }

    private String touch(String path) throws IOException {
        table.folder.create(path).close();
        return path;
    }

    private boolean exists(String path) {
        return Files.exists(root.resolve(path));
    }
}
