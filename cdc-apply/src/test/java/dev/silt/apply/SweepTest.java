package dev.silt.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.change.LogPosition;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.table.log.DataFile;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepTest {
    @TempDir
    Path folder;

    private Rig rig(String settings) {
        return CapturedTopic.rig(folder, "id INT, v INT", ApplyChanges.Mode.MERGE, settings);
    }

    @Test
    void declaredColumnsMakeAnEmptyTableWithoutWaitingForARow() {
        try (Rig rig = rig("scd_type: 2")) {
            new CapturedTopic(rig).beginSnapshot();
            assertThat(rig.commit().rows()).isEmpty();
            assertThat(snapshotOf(rig).schema().fieldNames())
                    .containsExactly("id", "v", "__START_AT", "__END_AT", "__cdc");
        }
    }

    @Test
    void declaredColumnsWithoutAKeyStopTheTableWithTheRemedy() {
        try (Rig rig = rig("scd_type: 1")) {
            rig.messageKey();
            new CapturedTopic(rig).beginSnapshot();
            assertThatThrownBy(rig::commit).isInstanceOf(UserError.class).hasMessageContaining("mode: append");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void sweepWritesOnlyTheRowsThatItCloses(int scdType) {
        try (Rig rig = rig("scd_type: " + scdType)) {
            CapturedTopic topic = new CapturedTopic(rig);
            topic.beginSnapshot();
            IntStream.range(0, 1000).forEach(id -> topic.read(id, id));
            LogPosition resync = topic.beginSnapshot();
            IntStream.range(2, 1000).forEach(id -> topic.read(id, id));
            assertThat(rig.commit().rows()).hasSize(1000);
            Set<String> before = snapshotOf(rig).files().keySet();

            topic.sweep(resync, resync);
            rig.commit().stop();
            assertThat(rig.rows())
                    .filteredOn(row -> scdType == 1 || row.endsWith(" 1 null"))
                    .hasSize(998);
            assertThat(snapshotOf(rig).files().values().stream()
                            .filter(file -> !before.contains(file.path()))
                            .mapToLong(DataFile::records)
                            .sum())
                    .isEqualTo(scdType == 1 ? 0 : 2);
            assertThat(rig.reports.get(1).counts().asMetrics()).isEqualTo(Map.of("sweeps", 1L));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, true, 1 7", "1, false, 1 7", "2, true, 1 7 1 null", "2, false, 1 7 1 null"})
    void valueThatIgnoreNullUpdatesKeptOutlivesASweep(int scdType, boolean oneBatch, String expected) {
        try (Rig rig = rig("ignore_null_updates: true, scd_type: " + scdType)) {
            CapturedTopic topic = new CapturedTopic(rig);
            topic.beginSnapshot();
            topic.read(1, 7);
            topic.begin();
            topic.update(1, -1, 1, null);
            LogPosition resync = topic.beginSnapshot();
            topic.read(1, null);
            if (!oneBatch) {
                rig.commit();
            }
            topic.sweep(resync, resync);
            assertThat(rig.commit().rows()).containsExactly(expected);
        }
    }

    @Test
    void eventsAroundASweepExpireOnlyOnceItHasCome() {
        try (Rig rig = rig("scd_type: 2")) {
            CapturedTopic topic = new CapturedTopic(rig);
            topic.beginSnapshot();
            topic.read(1, 7);
            LogPosition resync = topic.beginSnapshot();
            topic.read(1, 7);
            topic.begin();
            topic.update(1, -1, 1, 7);
            topic.begin();
            topic.update(1, -1, 1, 7);
            rig.commit().stop().clock.advance(Duration.ofDays(9));
            assertThat(rig.commit().stop().operations()).doesNotContain("EXPIRE");

            topic.sweep(resync, resync);
            assertThat(rig.commit().stop().operations()).contains("EXPIRE");
            assertThat(rig.replay("t").commit().rows()).containsExactly("1 7 1 null");
        }
    }

    private static Snapshot snapshotOf(Rig rig) {
        return DeltaLog.latest(TableFolder.local(rig.path())).orElseThrow();
    }
}
