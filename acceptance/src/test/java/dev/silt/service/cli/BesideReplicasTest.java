package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.PostgresServer;
import dev.silt.service.events.EventLog;
import dev.silt.service.logs.Console;
import dev.silt.service.metrics.Promtool;
import dev.silt.spec.PipelineLoader;
import dev.silt.spec.model.Pipeline;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Commands, metrics, the page and the webhook, while several replicas run. No command has a replica's state folder. */
class BesideReplicasTest extends DatabaseWorkspace {
    private final String name = "p" + UUID.randomUUID().toString().substring(0, 8);
    private final List<Invocation> started = new ArrayList<>();

    @AfterEach
    void stopAll() {
        started.forEach(Invocation::stop);
        started.forEach(Invocation::close);
    }

    @Test
    void commandsReachEveryReplicaAndEachShowsTheWholePipeline() throws Exception {
        String tables = """
                tables:
                  history: {apply_changes: $CITIES, scd_type: 2}}
                  towns: {apply_changes: $CITIES}, expect: {early: {check: ts < 100, on_violation: quarantine}}}
                """;
        defineCluster(tables);
        send(city(1, "Zeldaville", 1), city(2, "Lima", 1), city(3, "Rome", 100));
        // Each in turn holds both tables, and so has indexes of both.
        Invocation away = replica("away");
        awaitStatus("history", "rows", 3);
        away.stop().exits(0);
        assertThat(status("history").get("state").asText()).isEqualTo("stopped");
        Invocation one = replica("one");
        awaitStatus("history", "state", "running");
        Invocation two = replica("two");
        Invocation.eventually(() -> assertThat(ask(two, "/metrics")).contains("state=\"running\""));
        Invocation.eventually(() -> assertThat(silt("status").exits(0).out().lines())
                .filteredOn(line -> line.matches(".* apply +(history|towns).*"))
                .hasSize(2));
        for (Invocation replica : List.of(one, two)) {
            Invocation.eventually(
                    () -> assertThat(parse(ask(replica, "/api/overview")).findValuesAsText("state"))
                            .containsExactlyInAnyOrder("null", "running", "running"));
            assertThat(ask(replica, "/metrics").lines())
                    .contains("silt_role_member{role=\"apply\"} 1.0", "silt_role_units{role=\"apply\"} 1.0")
                    .filteredOn(line -> line.startsWith("silt_table_state"))
                    .hasSize(1);
            assertThat(ask(replica, "/readyz")).isEqualTo("ok\n");
        }
        Promtool.assertServedAsDocumented(ask(one, "/metrics"), metric -> metric.startsWith("silt_role"));
        assertThat(silt("teardown").exits(2).err()).contains("is running");

        assertThat(silt("pause", "towns").exits(0).out()).contains("towns is paused");
        assertThat(status("towns").get("state").asText()).isEqualTo("paused");
        silt("resume", "towns").exits(0);
        defineCluster(tables.replace("ts < 100", "ts < 101"));
        assertThat(silt("replay", "towns").exits(0).out()).contains("1 passed");

        assertThat(FileSearch.find("Zeldaville", folder.resolve("away"))).isNotEmpty();
        silt("erase", "history", "--where", "id = 1").exits(0);
        silt("erase", "towns", "--where", "id = 1").exits(0);
        replica("away");
        send(city(1, "Zeldaville", 2), city(4, "Oslo", 1));
        Invocation.eventually(() -> assertThat(List.of(stored("history", "id"), stored("towns", "id")))
                .containsOnly(List.of("2", "3", "4")));
        Invocation.eventually(
                () -> assertThat(FileSearch.find("Zeldaville", folder)).isEmpty());

        started.forEach(Invocation::stop);
        started.forEach(replica -> replica.exits(0));
        assertThat(rowsLogged("history")).isEqualTo(4);
        assertNothingIsLeftAfterTeardown();
    }

    @Test
    void aTableWithSeveralWritersFailsOnceAndRecoversOnce() throws Exception {
        // A minute must pass before a recovery is told.
        Instant start = Instant.now();
        InstantSource fast =
                () -> start.plus(Duration.between(start, Instant.now()).multipliedBy(20));
        clock = fast.withZone(ZoneOffset.UTC);
        try (Receiver webhook = new Receiver()) {
            defineCluster("""
                    notifications: {webhook: "%s"}
                    tables:
                      towns:
                        apply_changes: $CITIES, scd_type: 2, writers: 2}
                        expect: {early: {check: ts < 100, on_violation: fail}}
                    """.formatted(webhook.url()));
            send(city(1, "Zeldaville", 1), city(2, "Lima", 1));
            Invocation one = replica("one");
            replica("two");
            Invocation.eventually(
                    () -> assertThat(status("towns").get("replicas")).hasSize(2));
            awaitStatus("towns", "rows", 2);
            awaitStatus("towns", "lag", 0);

            assertThat(silt("erase", "towns", "--where", "id = 1").exits(0).out())
                    .contains("Deleted the routed topic");
            send(city(1, "Zeldaville", 2), city(3, "Rome", 1));
            Invocation.eventually(() -> assertThat(stored("towns", "id")).containsExactly("2", "3"));
            assertThat(FileSearch.find("Zeldaville", folder)).isEmpty();
            assertThat(webhook.news()).isEmpty();

            // Each writer gets some of these.
            send(IntStream.range(4, 10).mapToObj(id -> city(id, "Oslo", 100)).toArray(String[]::new));
            Invocation.eventually(() -> assertThat(webhook.news()).isNotEmpty());
            one.stop();
            Invocation.eventually(
                    () -> assertThat(status("towns").get("replicas")).hasSize(1));
            awaitStatus("towns", "state", "failed");
            Stream<String> skips = IntStream.range(4, 10).mapToObj(offset -> "--skip=" + topic + ":0:" + offset);
            silt("resume", Stream.concat(Stream.of("towns"), skips).toArray(String[]::new))
                    .exits(0);
            Invocation.eventually(
                    () -> assertThat(webhook.news()).containsExactly("failure [towns]", "recovery [towns]"));

            Invocation.eventually(
                    () -> assertThat(stored("towns_quarantine", "offset")).hasSize(6));
            Files.writeString(file, Files.readString(file).replace("ts < 100", "ts < 101"));
            assertThat(silt("replay", "towns").exits(0).out()).contains("6 passed, 0 dropped, 0 left");
            send(city(10, "Bern", 1));
            awaitStatus("towns", "rows", 9);
            stopAll();
            assertThat(webhook.news()).hasSize(2);
            assertThat(rowsLogged("towns")).isEqualTo(10);
        }
        assertNothingIsLeftAfterTeardown();
    }

    @Test
    void aDatabaseIsVerifiedAndResyncedWhileOthersCaptureAndApply() throws Exception {
        open(PostgresServer.shared());
        execute("CREATE TABLE stock (id int PRIMARY KEY)", "INSERT INTO stock VALUES (1), (2)");
        replicate("", "public.stock: {}");
        Invocation capture = replica("one", "capture");
        Invocation apply = replica("two", "apply");
        Invocation.eventually(() -> assertThat(stored("stock", "id")).containsExactly("1", "2"));
        Invocation.eventually(() -> assertThat(ask(capture, "/api/overview"))
                .contains("\"name\":\"stock\",\"kind\":\"replicated_table\",\"state\":\"running\""));
        assertThat(ask(capture, "/metrics")).contains("silt_capture_connected").doesNotContain("silt_table_state");
        assertThat(ask(apply, "/metrics")).contains("silt_table_state").doesNotContain("silt_capture_connected");

        assertThat(silt("sql", "DELETE FROM stock WHERE id = 1", "--write")
                        .exits(0)
                        .err())
                .contains("Pausing stock");
        assertThat(silt("verify").exits(1).out()).contains("missing 1");
        silt("resync").exits(0);
        assertThat(silt("verify").exits(0).out()).contains("stock: equal");

        capture.stop().exits(0);
        assertThat(silt("resync").exits(2).err()).contains("No replica is capturing db");
        assertThat(apply.stop().exits(0).err()).doesNotContain("failed");
        assertThat(silt("teardown").exits(0).out()).contains(".capture", ".apply");
    }

    @Test
    void aFormerHolderDoesNotCountAgainATableThatWasMadeAnew() throws IOException {
        defineCluster("tables: {towns: {apply_changes: $CITIES}}}");
        send(city(1, "Oslo", 1));
        update().exits(0);
        Pipeline pipeline = PipelineLoader.load(file, null, Map.of());
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        try (EventLog former = new EventLog(pipeline, new Console(nowhere, nowhere), clock)) {
            former.follow(pipeline.tables().get(0));
            former.writeUnlessHeld();
            former.hold(true);
            PathUtils.deleteDirectory(folder.resolve("lake/towns"));
            update().exits(0);
        }
        assertThat(rowsLogged("towns")).isEqualTo(2);
    }

    private long rowsLogged(String table) {
        return events("flow_progress", table).stream()
                .mapToLong(event -> event.path("rows").asLong())
                .sum();
    }

    private void defineCluster(String tables) throws IOException {
        define(tables);
        Files.writeString(file, Files.readString(file).replace("name: test", "name: " + name));
    }

    private Invocation replica(String stateDir) {
        return replica(stateDir, "apply");
    }

    private Invocation replica(String stateDir, String role) {
        Invocation replica = new Invocation(
                Map.of("SILT_STATE_DIR", folder.resolve(stateDir).toString()),
                clock,
                "run",
                file.toString(),
                "--role",
                role);
        started.add(replica);
        return replica;
    }

    private static String ask(Invocation replica, String path) {
        return get(URI.create(replica.wordAfter("Metrics are at")).resolve(path))
                .body();
    }

    private void assertNothingIsLeftAfterTeardown() throws Exception {
        silt("teardown").exits(0);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            Invocation.eventually(() -> {
                assertThat(admin.listGroups().all().get())
                        .map(GroupListing::groupId)
                        .noneMatch(group -> group.contains(name));
                assertThat(admin.listTopics().names().get()).contains(topic).noneMatch(left -> left.contains(name));
            });
        }
    }
}
