package dev.silt.bench.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyHistoryTests {
    @ParameterizedTest
    @ValueSource(strings = {"0:0:1:2 1:10:2:3 2:20:3:4 3:30:4:-", "3:30:4:- 1:10:4:4 2:20:4:4"})
    void acceptsEveryStateFromTheSnapshotOn(String versions) {
        assertThat(fault(versions)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'', no version",
        "2:20:3:4 3:30:4:-, lacks the states before",
        "1:10:2:3 2:21:3:4 3:30:4:-, never in the state",
        "1:10:2:3 2:20:3:4 3:30:4:5 4:40:5:-, never in the state",
        "1:10:2:4 3:30:4:-, skips or repeats",
        "1:10:1:2 2:20:2:3 2:20:3:4 3:30:4:-, skips or repeats",
        "1:10:1:2 2:20:3:4 3:30:4:-, do not follow",
        "1:10:2:- 2:20:3:4 3:30:4:-, do not follow",
        "1:10:5:3 2:20:3:4 3:30:4:-, do not follow",
        "1:10:2:3 2:20:3:-, lacks its current state",
        "1:10:2:3 2:20:3:4 3:30:4:5, lacks its current state"
    })
    void findsEachKindOfFalseHistory(String versions, String words) {
        assertThat(fault(versions)).get().asString().contains(words);
    }

    /** Each version is revision:balance:start:end. The snapshot came before revision 2. */
    private static Optional<String> fault(String versions) {
        var history = new KeyHistory();
        for (int revision = 1; revision <= 3; revision++) {
            history.committed(revision, revision * 10L, revision >= 2);
        }
        Stream.of(versions.split(" "))
                .filter(text -> !text.isEmpty())
                .map(text -> text.split(":"))
                .forEach(parts -> history.replicated(new KeyHistory.Version(
                        Long.parseLong(parts[0]),
                        Long.parseLong(parts[1]),
                        Long.parseLong(parts[2]),
                        parts[3].equals("-") ? null : Long.valueOf(parts[3]))));
        return history.fault();
    }
}
