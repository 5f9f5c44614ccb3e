package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.storage.StoragePath;
import dev.silt.table.TestJvm;
import dev.silt.table.storage.Minio;
import dev.silt.table.storage.TableFolder;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RacingProcessesTests {

    /** Commits a counter's next value, again and again, and claims the table back whenever it is fenced. */
    public static void main(String[] arguments) throws IOException {
        TableFolder folder = TableFolder.at(new StoragePath(
                arguments[0], arguments.length > 2 ? Minio.properties(URI.create(arguments[2])) : Map.of()));
        OwnedLog log = OwnedLog.open(folder, Clock.systemUTC());
        System.out.println("ready");
        System.in.read();
        for (int committed = 0; committed < Integer.parseInt(arguments[1]); ) {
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
        race(new TestTable(root), 60);
    }

    @Test
    void noneIsLostOnS3() throws Exception {
        Minio store = Minio.shared();
        race(new TestTable(TableFolder.at(store.newBucket().resolve("table"))), 15, store.endpoint.toString());
    }

    private static void race(TestTable table, int commitsEach, String... endpoint) throws Exception {
        table.log.commit(TestTable.create(Map.of()));
        ProcessBuilder writer = new ProcessBuilder(TestJvm.command(
                        List.of(), RacingProcessesTests.class, table.root.toString(), Integer.toString(commitsEach)))
                .redirectErrorStream(true);
        writer.command().addAll(List.of(endpoint));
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
        assertThat(last.version()).isEqualTo(2 * commitsEach);
        assertThat(last.domain("count")).contains(Integer.toString(2 * commitsEach));
    }
}
