package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.storage.TableFolder;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RacingProcessesTests {
    private static final int COMMITS_EACH = 60;

    /** Commits a counter's next value, again and again, and claims the table back whenever it is fenced. */
    public static void main(String[] arguments) throws IOException {
        TableFolder folder = TableFolder.local(Path.of(arguments[0]));
        OwnedLog log = OwnedLog.open(folder, Clock.systemUTC());
        System.out.println("ready");
        System.in.read();
        for (int committed = 0; committed < COMMITS_EACH; ) {
            int count = Integer.parseInt(
                    log.snapshot().orElseThrow().domain("count").orElse("0"));
            try {
                log.commit(new Commit("WRITE").domain("count", Integer.toString(count + 1)));
                committed++;
            } catch (CommitConflict lost) {
                System.out.println("conflict");
            } catch (Fenced fenced) {
                log = OwnedLog.open(folder, Clock.systemUTC());
            }
        }
    }

    @Test
    void noAcknowledgedCommitIsLost(@TempDir Path root) throws Exception {
        TestTable table = new TestTable(root);
        table.log.commit(TestTable.create(Map.of()));
        ProcessBuilder writer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        RacingProcessesTests.class.getName(),
                        root.toString())
                .redirectErrorStream(true);
        List<Process> writers = List.of(writer.start(), writer.start());
        try {
            for (Process process : writers) {
                assertThat(process.inputReader().lines().anyMatch("ready"::equals))
                        .isTrue();
            }
            for (Process process : writers) {
                process.getOutputStream().close();
            }
            for (Process process : writers) {
                BufferedReader output = process.inputReader();
                String printed = output.lines().collect(Collectors.joining("\n"));
                assertThat(process.waitFor()).as(printed).isZero();
            }
        } finally {
            writers.forEach(Process::destroyForcibly);
        }

        Snapshot last = DeltaLog.latest(table.folder).orElseThrow();
        assertThat(last.version()).isEqualTo(2 * COMMITS_EACH);
        assertThat(last.domain("count")).contains(Integer.toString(2 * COMMITS_EACH));
    }
}
