package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.ingest.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What only a real process shows: signals, sudden death, and a rival. */
class ProcessTest extends Workspace {
    private final List<Process> children = new ArrayList<>();

    @AfterEach
    void killChildren() throws InterruptedException {
        for (Process child : children) {
            child.destroyForcibly().waitFor();
        }
    }

    @Test
    void sigtermStopsAtACommitAndExitsZero() throws Exception {
        define("tables: {towns: {apply_changes: $CITIES, max_batch_rows: 20}}}");
        send(IntStream.range(0, 3_000).mapToObj(id -> city(id, "Oslo", 1)).toArray(String[]::new));
        Process child = start();
        Invocation.eventually(
                () -> assertThat(status("towns").get("rows").asInt()).isPositive());

        child.destroy();
        assertExits(child, 0);
        JsonNode status = status("towns");
        assertThat(status.get("state").asText()).isEqualTo("stopped");
        assertThat(status.get("rows").asInt() + status.get("lag").asInt()).isEqualTo(3_000);
    }

    @Test
    void aKilledRunLosesAndRepeatsNothing() throws Exception {
        define("tables: {towns: {apply_changes: $CITIES, scd_type: 2, max_batch_rows: 50}}}");
        send(IntStream.range(0, 3_000)
                .mapToObj(event -> city(event % 100, "city " + event, event))
                .toArray(String[]::new));
        Process child = start();
        Invocation.eventually(
                () -> assertThat(status("towns").get("rows").asInt()).isPositive());
        child.destroyForcibly().waitFor();
        assertThat(status("towns").get("state").asText()).isEqualTo("interrupted");

        Process next = start();
        awaitStatus("towns", "rows", 3_000);
        assertThat(status("towns").get("state").asText()).isEqualTo("running");
        next.destroy();
        assertExits(next, 0);
        assertThat(
                        rows(
                                "SELECT count(*), count(DISTINCT ts), count_if(__END_AT = ts + 100), count_if(__END_AT IS NULL) FROM towns"))
                .containsExactly("3000,3000,2900,100");
    }

    @Test
    void aSecondRunFencesTheFirstAndInheritsItsEmbeddedBroker() throws Exception {
        define("tables: {towns: {apply_changes: $CITIES}}}");
        Files.writeString(file, Files.readString(file).replaceFirst("kafka: \\{bootstrap.*", ""));
        Process first = start();
        awaitStatus("towns", "state", "running");
        String address = EmbeddedBroker.runningAt(folder.resolve("lake/_kafka")).orElseThrow();
        SharedBroker.send(address, topic, List.of(city(1, "Oslo", 1)));
        awaitStatus("towns", "rows", 1);
        long version = status("towns").get("version").asLong();

        assertThat(silt("run").exits(1).err()).contains("state_dir");
        assertThat(status("towns").get("state").asText()).isEqualTo("running");

        Files.writeString(file, Files.readString(file) + "\nstate_dir: second\n");
        try (Invocation second = silt("run")) {
            Invocation.eventually(
                    () -> assertThat(status("towns").get("version").asLong())
                            .as(second.err())
                            .isGreaterThan(version));
            SharedBroker.send(address, topic, List.of(city(2, "Lima", 1)));
            assertExits(first, 1);
            SharedBroker.send(second.wordAfter("listens on"), topic, List.of(city(3, "Pune", 1)));
            awaitStatus("towns", "rows", 3);
            assertThat(status("towns").get("state").asText()).isEqualTo("running");
            second.stop().exits(0);
        }
        assertThat(rows("SELECT city FROM towns ORDER BY id")).containsExactly("Oslo", "Lima", "Pune");
    }

    @Test
    void theStackTraceOfAnUnexpectedFailureHidesSecrets() throws Exception {
        Files.writeString(file, """
                name: faulty
                storage: lake
                http: {port: 0}
                variables: {pii_salt: hunter2}
                tables:
                  t: {materialized: "SELECT reflect('java.lang.Integer', 'parseInt', '${pii_salt}') AS x"}
                """);
        start();

        Path log = folder.resolve("err");
        Invocation.eventually(() -> assertThat(log).content().contains("t is opened again"));
        assertThat(log)
                .content()
                .contains("\tat ", "NumberFormatException: For input string: \"${pii_salt}\"")
                .doesNotContain("hunter2");
    }

    private Process start() throws IOException {
        Process child = runAsProcess().start();
        children.add(child);
        return child;
    }

    private void assertExits(Process child, int expected) throws IOException {
        assertThat(child.onExit()).succeedsWithin(Invocation.PATIENCE);
        String log = Files.readString(folder.resolve("err"));
        assertThat(child.exitValue()).as(log).isEqualTo(expected);
        assertThat(log).doesNotContain("\tat ");
        assertThat(folder.resolve("out")).isEmptyFile();
    }
}
