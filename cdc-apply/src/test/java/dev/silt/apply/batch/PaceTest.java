package dev.silt.apply.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
    @ParameterizedTest
    @CsvSource({"0, 1000", "5000, 6000", "600000, 11000"})
    void aWriterLeavesTheLogToTheOthersForTheirTurnsButNotForLong(long othersMillis, long dueAt) {
        Pace pace = new Pace(null);
        pace.started(0);
        pace.giveWay(1000, Duration.ofMillis(othersMillis));
        assertThat(pace.isDue(dueAt - 1, 0, 10, 0)).isFalse();
        assertThat(pace.isDue(dueAt, 0, 10, 0)).isTrue();
    }
}
