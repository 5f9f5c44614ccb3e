package dev.silt.spec.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileOptionsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "MM.DD.YYYY",
                "YYYY-MM-dd",
                "yyyy-DD-MM",
                "dd/mm/yyyy",
                "dd/MM/yyyy HH:MM",
                "HH:mm",
                "yyyy-MM-dd HH:mm:SS",
                "yyyy-dd-MM hh:mm"
            })
    void aPatternThatMatchesNoDateIsRefused(String pattern) {
        assertThat(FileOptions.problems(Format.CSV, Map.of("date_format", pattern)))
                .singleElement()
                .asString()
                .contains("Case counts");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "M/d/yy",
                "yyyyDDD",
                "MMM yyyy",
                "YYYY-'W'ww-e",
                "'Day' d.M.uuuu",
                "[dd/MM/yyyy][yyyy-MM-dd]",
                "HH:mm dd.MM.yyyy",
                "M/d/yy h:mm:ss.SSS a"
            })
    void unusualPatternsAreTaken(String pattern) {
        assertThat(FileOptions.problems(Format.CSV, Map.of("timestamp_format", pattern)))
                .isEmpty();
    }
}
