package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.log.Commit;
import dev.silt.table.log.OwnedLog;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Replicas that share a pipeline's tables. */
class ClusterTest extends ClusterWorkspace {
    private static final Pattern MOVE = Pattern.compile("replica (takes|stands by for) (.*)");

    private int sent;

    /** One replica is a process of its own, so that it can be stalled and killed. */
    @Test
    void tablesSpreadAndOutliveAReplicaThatStallsAndThenDies() throws Exception {
        defineCluster("""
                tables:
                  a: {apply_changes: $CITIES, scd_type: 2}}
                  b: {apply_changes: $CITIES}}
                  c: {streaming: SELECT * FROM STREAM(cities)}
                  d:
                    flows:
                      even: {append: SELECT * FROM STREAM(cities) WHERE id % 2 = 0}
                      odd: {append: SELECT * FROM STREAM(cities) WHERE id % 2 = 1}
                  onSpark: {materialized: SELECT count(*) AS n FROM a}
                """);
        ProcessBuilder builder = runAsProcess();
        builder.command().addAll(List.of("--role", "apply"));
        Path classes = folder.resolve("classes");
        builder.command().add(1, "-Xlog:class+load:file=" + classes + "::filecount=0");
        builder.environment().put("REPLICA", "child");
        Process child = builder.start();
        Path log = folder.resolve("err");
        try (Invocation steady = replica("steady", "apply")) {
            awaitHalves(steady, log);
            sendAndAwaitEverywhere();

            signal(child, "STOP");
            Invocation.eventually(() -> assertThat(heldIn(steady.err())).hasSize(4));
            sendAndAwaitEverywhere();
            signal(child, "CONT");
            awaitHalves(steady, log);
            sendAndAwaitEverywhere();
            assertThat(Files.readString(log) + steady.err())
                    .doesNotContain("failed", "is opened again", "taken over", "\tat ");

            child.destroyForcibly().waitFor();
            assertThat(Files.readAllLines(classes))
                    .filteredOn(line -> line.contains(" org.apache.spark.rpc.netty."))
                    .as("what only a running Spark loads")
                    .isEmpty();
            sendAndAwaitEverywhere();

            try (Invocation last = replica("last", "apply")) {
                Invocation.eventually(() -> assertThat(heldIn(last.err())).hasSize(2));
                steady.stop().exits(0);
                sendAndAwaitEverywhere();
                last.stop().exits(0);
            }
        } finally {
            child.destroyForcibly().waitFor();
        }
    }

    @Test
    void aFencedTableIsTakenAgainWhileTheGroupLeavesItHere() throws IOException {
        defineCluster("tables: {a: {apply_changes: $CITIES}}}");
        send(city(1, "Oslo", 1));
        try (Invocation replica = replica("one", "apply")) {
            Invocation.eventually(() -> assertThat(stored("a", "city")).containsExactly("Oslo"));
            OwnedLog.open(TableFolder.local(folder.resolve("lake/a")), clock).commit(new Commit("CLAIM"));
            send(city(1, "Lima", 2));

            Invocation.eventually(() -> assertThat(stored("a", "city")).containsExactly("Lima"));
            assertThat(replica.stop().exits(0).err())
                    .containsSubsequence("takes a", "fenced out of a", "stands by for a", "takes a")
                    .doesNotContain("failed");
        }
    }

    /** The flow hands its cursors to a landing table, so the older replica must have stopped, and must not go on later. */
    @Test
    void aRollingUpdateMovesAFlowToSparkWithoutRepeatingARow() throws IOException {
        defineCluster("tables: {c: {streaming: SELECT id FROM STREAM(cities)}}");
        try (Invocation older = replica("older", "apply,transform")) {
            sendAndAwait("c");
            defineCluster("""
                    tables:
                      c: {streaming: "SELECT id FROM STREAM(cities) WHERE id >= (SELECT min(n) FROM floor)"}
                      floor: {materialized: SELECT 0 AS n}
                    """);
            try (Invocation newer = replica("newer", "apply,transform")) {
                for (int round = 0; round < 100 && !older.err().contains("stands by for c"); round++) {
                    sendAndAwait("c");
                }
                assertThat(older.err()).contains("stands by for c");
                sendAndAwait("c");
                assertThat(silt("run", "--once", "--full-refresh", "c").exits(2).err())
                        .contains("Stop the replicas");
                newer.stop().exits(0);
            }
            Invocation.eventually(() -> assertThat(older.err()).contains("Restart this replica"));
            assertThat(stored("c", "id")).hasSize(sent);
        }
    }

    @Test
    void refusesWhatSeveralReplicasCannotDo() throws IOException {
        String tables = "tables: {a: {apply_changes: $CITIES}}}\n";
        define(tables);
        assertThat(silt("run", "--role", "apply", "--once").exits(2).err()).contains("--once cannot");
        assertThat(silt("run", "--role=apply", "--full-refresh=a").exits(2).err())
                .contains("Stop the replicas");
        assertThat(silt("run", "--role=apply", "--full-refresh-all").exits(2).err())
                .contains("Stop the replicas");
        assertThat(silt("run", "--role=apply", "--refresh=a").exits(2).err()).contains("silt pause");
        assertThat(silt("run", "--role", "apply,merge").exits(2).err()).contains("merge");
        define(tables + "trigger: {cron: \"0 6 * * *\"}");
        assertThat(silt("run", "--role", "apply").exits(2).err()).contains("Remove the trigger");
        define(tables);
        Files.writeString(file, Files.readString(file).replaceFirst("kafka: \\{bootstrap.*", ""));
        assertThat(silt("run", "--role", "apply").exits(2).err()).contains("Set kafka.bootstrap_servers");
        assertThat(folder.resolve("lake")).doesNotExist();
    }

    /** Each test has groups of its own, and each replica a state folder. */
    private static Set<String> heldIn(String log) {
        Set<String> held = new TreeSet<>();
        MOVE.matcher(log).results().forEach(move -> {
            List<String> units = List.of(move.group(2).split(", "));
            if (move.group(1).equals("takes")) {
                held.addAll(units);
            } else {
                units.forEach(held::remove);
            }
        });
        return held;
    }

    private static void awaitHalves(Invocation one, Path logOfOther) {
        Invocation.eventually(() -> {
            Set<String> others = heldIn(Files.readString(logOfOther));
            assertThat(others).hasSize(2);
            assertThat(heldIn(one.err())).hasSize(2).doesNotContainAnyElementsOf(others);
        });
    }

    private void sendAndAwaitEverywhere() {
        sendAndAwait("a", "b", "c", "d");
    }

    private void sendAndAwait(String... tables) {
        send(IntStream.range(sent, sent + 50)
                .mapToObj(id -> city(id, "Oslo", 1))
                .toArray(String[]::new));
        sent += 50;
        List<String> ids =
                IntStream.range(0, sent).mapToObj(String::valueOf).sorted().toList();
        Stream.of(tables)
                .forEach(table -> Invocation.eventually(
                        () -> assertThat(stored(table, "id")).as(table).isEqualTo(ids)));
    }

    private static void signal(Process process, String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
