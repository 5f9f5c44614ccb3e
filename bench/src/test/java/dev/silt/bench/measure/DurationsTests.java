package dev.silt.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTests {
    @ParameterizedTest
    @CsvSource({"1, 50, 1", "1, 99, 1", "4, 50, 2", "5, 50, 3", "100, 99, 99", "101, 99, 100", "101, 100, 101"})
    void aPercentileIsTheNearestRank(int samples, int percent, long expected) {
        var descending = new Durations(LongStream.range(0, samples).map(index -> samples - index));

        assertThat(descending.percentile(percent)).hasNanos(expected);
    }

    @Test
    void gapsLieBetweenNeighbours() {
        Durations gaps = Durations.between(new long[] {100, 130, 140, 160});

        assertThat(gaps.count()).isEqualTo(3);
        assertThat(gaps.percentile(50)).hasNanos(20);
        assertThat(Durations.between(new long[0]).count()).isZero();
    }
}
