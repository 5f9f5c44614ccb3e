package dev.silt.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.SourceRecord;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys that move between the partitions of a topic, or of the table. */
class PartitionsTest {
    @TempDir
    Path folder;

    private Rig rig(String settings) {
        Rig rig = Rig.of(folder, "id INT, v INT", "from: log, on_bad_record: quarantine, " + settings);
        rig.messageKey("id");
        return rig;
    }

    /** An update without a position. */
    private static void send(Rig rig, String topic, int partition, int millis, int oldId, int id, int value) {
        RowShape shape = rig.shape();
        rig.publish("t", place -> sink -> {
            SourceRecord record = new SourceRecord(topic, partition, place.offset(), 1, null, null);
            Change old = new Change(shape, Rig.struct(oldId, 0), Operation.DELETE, false, null, 0, null, null, record);
            sink.accept(new Change(
                    shape,
                    Rig.struct(id, value),
                    Operation.UPSERT,
                    false,
                    null,
                    millis * 1000L,
                    null,
                    () -> old,
                    oldId != id,
                    false,
                    record));
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 1 3", "2, 1 1 1000 3000;1 3 3000 null"})
    void changeThatAnAddedPartitionOvertookIsABadRecord(int scdType, String expected) {
        try (Rig rig = rig("scd_type: " + scdType)) {
            send(rig, "t", 0, 1, 1, 1, 1);
            send(rig, "t", 1, 3, 1, 1, 3);
            rig.commit().loseState();
            send(rig, "t", 0, 2, 1, 1, 2);

            assertThat(rig.commit().rows()).containsExactlyInAnyOrder(expected.split(";"));
            assertThat(rig.quarantined()).singleElement().asString().contains("another partition");
        }
    }

    @Test
    void changeOfKeyNeitherRevivesNorRemovesARowOfAnotherPartition() {
        try (Rig rig = rig("scd_type: 1")) {
            send(rig, "t", 1, 5, 1, 2, 1);
            send(rig, "t", 0, 5, 1, 1, 1);
            send(rig, "t", 0, 7, 3, 3, 7);
            send(rig, "t", 1, 6, 3, 4, 6);
            send(rig, "t", 0, 8, 5, 5, 8);
            send(rig, "t", 1, 9, 5, 6, 8);

            assertThat(rig.commit().rows()).containsExactlyInAnyOrder("2 1", "3 7", "4 6", "6 8");
            assertThat(rig.quarantined()).hasSize(2).allMatch(row -> row.contains("another partition"));
        }
    }

    @Test
    void timeDoesNotMatterWithinAPartitionOrBetweenTopics() {
        try (Rig rig = rig("scd_type: 1")) {
            send(rig, "t", 0, 9, 1, 1, 1);
            send(rig, "t", 0, 8, 1, 1, 2);
            send(rig, "u", 1, 7, 1, 1, 3);

            assertThat(rig.commit().rows()).containsExactly("1 3");
            assertThat(rig.quarantined()).isEmpty();
        }
    }

    @Test
    void rowWhosePartitionColumnChangesLeavesItsOldPartition() {
        String table = "partition_by: region, apply_changes: {from: log, keys: id, commit_interval: 1ms}";
        try (Rig rig = new Rig(folder, "id INT, region STRING", table)) {
            rig.logged(Operation.UPSERT, 1, 1, "EU")
                    .logged(Operation.UPSERT, 2, 2, "EU")
                    .commit()
                    .loseState();
            rig.logged(Operation.UPSERT, 3, 1, "US").logged(Operation.DELETE, 4, 2, null);

            assertThat(rig.commit().rows()).containsExactly("1 US");
        }
    }
}
