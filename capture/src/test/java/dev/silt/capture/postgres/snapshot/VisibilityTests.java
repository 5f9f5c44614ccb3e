package dev.silt.capture.postgres.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class VisibilityTests {

    @Test
    void agreesWithFullIdsAcrossAWraparound() {
        Random random = new Random(7);
        for (int round = 0; round < 2000; round++) {
            long oldest = ((1L + random.nextInt(4)) << 31) - random.nextInt(20);
            long unborn = oldest + 1 + random.nextInt(20);
            long running = random.nextLong(oldest, unborn);
            long id = oldest + random.nextInt(-30, 30);
            assertThat(Visibility.parse(oldest + ":" + unborn + ":" + running).test(id & 0xFFFF_FFFFL))
                    .isEqualTo(id < unborn && id != running);
        }
    }
}
