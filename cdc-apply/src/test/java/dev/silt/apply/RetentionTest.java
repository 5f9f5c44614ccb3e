package dev.silt.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.change.Operation;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
    @TempDir
    Path folder;

    @Test
    void eventOlderThanAForgottenDeleteIsABadRecord() {
        try (Rig rig = Rig.keepingFiles(
                folder, "id INT", "from: log, keys: id, tombstone_retention: 1d, on_bad_record: quarantine")) {
            rig.logged(Operation.UPSERT, 1, 9)
                    .logged(Operation.DELETE, 5, 1)
                    .commit()
                    .clock
                    .advance(Duration.ofHours(20));
            rig.logged(Operation.UPSERT, 4, 1)
                    .logged(Operation.DELETE, 7, 2)
                    .commit()
                    .stop();
            assertThat(rig.operations()).doesNotContain("EXPIRE");
            assertThat(rig.quarantined()).isEmpty();
            rig.clock.advance(Duration.ofHours(8));
            assertThat(rig.commit().loseState().operations()).contains("EXPIRE");
            rig.logged(Operation.UPSERT, 4, 1)
                    .logged(Operation.UPSERT, 6, 2)
                    .logged(Operation.UPSERT, 1, 9)
                    .logged(Operation.UPSERT, 6, 3)
                    .commit();
            assertThat(rig.rows()).containsExactlyInAnyOrder("9", "3");
            assertThat(rig.quarantined()).singleElement().asString().contains("[1] it comes too late");
        }
    }

    @Test
    void afterTheWindowAReplayIsHarmlessAndAChangeBetweenRepeatsIsRefused() {
        try (Rig rig = Rig.keepingFiles(folder, "id INT, v INT", "from: log, keys: id, scd_type: 2")) {
            Runnable feed = () -> rig.logged(Operation.UPSERT, 5, 1, 1)
                    .logged(Operation.UPSERT, 10, 1, 1)
                    .logged(Operation.UPSERT, 15, 1, 1)
                    .logged(Operation.UPSERT, 20, 1, 3)
                    .commit();
            feed.run();
            rig.stop().clock.advance(Duration.ofDays(8));
            assertThat(rig.commit().loseState().operations()).contains("EXPIRE");
            assertThatThrownBy(() -> {
                        feed.run();
                        rig.logged(Operation.UPSERT, 12, 1, 2).commit();
                    })
                    .hasMessageContainingAll("offset 8", "late_event_window");
            assertThat(rig.rows()).containsExactlyInAnyOrder("1 1 5 20", "1 3 20 null");
        }
    }
}
