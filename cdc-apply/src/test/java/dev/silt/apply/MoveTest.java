package dev.silt.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.spec.model.ApplyChanges;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MoveTest {
    private static final int BODY = 2;

    @TempDir
    Path folder;

    private Rig rig(String settings) {
        return CapturedTopic.rig(
                folder,
                "id INT, region STRING, body STRING",
                ApplyChanges.Mode.MERGE,
                "on_bad_record: quarantine, " + settings);
    }

    @Test
    void swapTakesValuesFromRowsThatTheIndexKnewOnlyByDigest() {
        try (Rig rig = rig("scd_type: 1")) {
            CapturedTopic topic = new CapturedTopic(rig);
            topic.begin();
            topic.insert(1, "EU", "one");
            topic.insert(2, "US", "two");
            rig.commit();
            topic.begin();
            topic.update(1, BODY, 9, "EU", null);
            topic.update(2, BODY, 1, "US", null);
            topic.update(9, BODY, 2, "UK", null);
            assertThat(rig.commit().stop().rows()).containsExactlyInAnyOrder("1 US two", "2 UK one");
            assertThat(rig.reports.get(1).counts().asMetrics()).isEqualTo(Map.of("upsert_applied", 3L));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void moveOfAnUnknownRowOrValueIsABadRecord(int scdType) {
        try (Rig rig = rig("scd_type: " + scdType)) {
            CapturedTopic topic = new CapturedTopic(rig);
            topic.begin();
            topic.update(1, BODY, 11, "EU", null);
            topic.update(2, BODY, 2, "EU", null);
            topic.update(2, BODY, 12, "EU", null);
            rig.commit();
            topic.insert(3, "EU", "gone");
            topic.truncate();
            topic.update(3, BODY, 13, "EU", null);
            assertThat(rig.commit().rows()).isEmpty();
            assertThat(rig.quarantined()).hasSize(3).allMatch(row -> row.contains("under the old key"));
        }
    }

    @Test
    void rowComesIntoTheFilterOnlyWithItsValuesEvenAfterItsDeleteIsForgotten() {
        try (Rig rig = rig("where: region = 'EU', tombstone_retention: 1d")) {
            CapturedTopic topic = new CapturedTopic(rig);
            topic.begin();
            topic.insert(1, "US", "one");
            topic.insert(2, "EU", "two");
            topic.insert(3, "EU", "three");
            topic.insert(4, "US", "four");
            topic.update(1, BODY, 11, "EU", null);
            topic.update(2, BODY, 12, "US", null);
            topic.update(3, BODY, 13, "EU", null);
            rig.commit().stop().clock.advance(Duration.ofDays(2));
            assertThat(rig.commit().stop().operations()).contains("EXPIRE");
            topic.update(4, BODY, 4, "EU", null);
            assertThat(rig.commit().rows()).containsExactly("13 EU three");
            assertThat(rig.quarantined())
                    .satisfiesExactlyInAnyOrder(
                            row -> assertThat(row).contains("under the old key"),
                            row -> assertThat(row).contains("back into `where`"));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void moveOntoAKeyThatAnotherRowStillHasIsABadRecord(int scdType) {
        try (Rig rig = rig("keys: id, scd_type: " + scdType)) {
            rig.messageKey();
            CapturedTopic topic = new CapturedTopic(rig);
            topic.begin();
            topic.insert(1, "EU", "one");
            topic.insert(2, "US", "two");
            topic.begin();
            topic.update(1, -1, 9, "EU", "one");
            topic.update(2, -1, 1, "US", "two");
            topic.update(9, -1, 2, "EU", "one");
            assertThat(rig.commit().replay("t").commit().quarantined()).isEmpty();

            topic.begin();
            topic.update(1, -1, 2, "US", "two");
            rig.commit().loseState();
            topic.update(2, -1, 1, "EU", "one");
            assertThat(rig.commit().quarantined()).singleElement().asString().contains("another row still has");
        }
    }

    @Test
    void moveThatGivesOnlyAPartOfTheOldKeyIsABadRecord() {
        try (Rig rig = rig("keys: [id, region]")) {
            CapturedTopic topic = new CapturedTopic(rig);
            topic.begin();
            topic.insert(1, "EU", "one");
            topic.update(1, -1, 2, "EU", "one");
            assertThat(rig.commit().rows()).containsExactly("1 EU one");
            assertThat(rig.quarantined()).singleElement().asString().contains("only a part of the old one");
        }
    }

    @Test
    void moveFollowsARowThroughNewAndWiderColumnsInOneBatch() {
        try (Rig rig = rig("scd_type: 2")) {
            CapturedTopic topic = new CapturedTopic(rig);
            topic.begin();
            topic.insert(1, "EU", "one");
            topic.begin();
            topic.update(1, BODY, 2, "EU", null);
            rig.columns("id BIGINT, region STRING, body STRING, n INT");
            rig.messageKey("id");
            topic.begin();
            topic.update(2L, BODY, 3L, "EU", null, 5);
            assertThat(rig.commit().rows())
                    .containsExactlyInAnyOrder("1 EU one null 1 2", "2 EU one null 2 3", "3 EU one 5 3 null");
        }
    }
}
