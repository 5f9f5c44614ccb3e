package dev.silt.ingest.files.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimePatternsTest {
    @ParameterizedTest
    @CsvSource({"yyyyDDD, 2024064, 2024-03-04", "YYYY-ww-EEE, 2024-10-Mon, 2024-03-04", "MMM yyyy, Mar 2024, 2024-03-01"
    })
    void readsDatesThatHaveNoDayOfTheMonth(String pattern, String text, LocalDate expected) {
        assertThat(LocalDate.from(new TimePatterns(List.of(pattern)).parse(text)))
                .isEqualTo(expected);
    }
}
