package dev.silt.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.silt.spec.model.Connector;
import dev.silt.spec.model.NamePattern;
import dev.silt.spec.model.TableChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to a capture over time: tables come and change, logs and topics get lost, others take over. */
class LifecycleTest {
    private final DatabaseServer server = PostgresServer.shared();
    private final Connector.BuiltIn database = server.newDatabase();
    private final CaptureRig rig = new CaptureRig(CaptureRig.source(database));
    private final CaptureControl control = new CaptureControl(rig.source(), rig.cluster());
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", SharedKafka.address()));

    @BeforeEach
    void createTable() throws SQLException {
        server.execute(database, "CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 1)");
    }

    @AfterEach
    void close() {
        admin.close();
        control.close();
        rig.close();
    }

    @Test
    void onlyChangesOfStoredValuesBringAnotherSnapshot() throws SQLException {
        rig.once();
        server.execute(database, "ALTER TABLE t ADD note TEXT", "ALTER TABLE t ALTER v TYPE BIGINT");
        assertThat(rig.once().log("t")).containsExactly("r [1, 1]");
        server.execute(database, "ALTER TABLE t ADD flag INT DEFAULT 7");
        assertThat(rig.once().log("t")).containsExactly("r [1, 1]", "r [1, 1, null, 7]");
        server.execute(
                database, "DROP TABLE t", "CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (2, 2)");
        assertThat(rig.once().log("t")).endsWith("r [2, 2]");
        assertThat(rig.sink("t").sweeps()).hasSize(2);
    }

    @Test
    void aTableThatIsChosenAgainIsSnapshottedAgain() throws SQLException {
        rig.once().choose(new TableChoice(List.of(), List.of(new NamePattern("t"))), Map.of());
        server.execute(database, "CREATE TABLE u (id INT PRIMARY KEY)", "UPDATE t SET v = 2");
        rig.once().choose(TableChoice.ALL, Map.of());
        assertThat(rig.once().log("t")).containsExactly("r [1, 1]", "r [1, 2]");
        assertThat(rig.sink("u").declared()).hasSize(1);
    }

    @Test
    void aLostSlotWaitsForAResyncAndBeginsAnEpoch() throws SQLException {
        rig.once();
        await().ignoreExceptions().until(() -> {
            server.execute(
                    database, "SELECT pg_drop_replication_slot('" + database.slot() + "')", "UPDATE t SET v = 2");
            return true;
        });
        assertThat(rig.once().failure()).contains(database.slot(), "silt resync");
        rig.start();
        await().atMost(CaptureRig.PATIENCE).until(control::isRunning);
        assertThat(control.awaitCatchUp()).isFalse();
        rig.stop();
        control.requestResync(Set.of());
        assertThat(rig.once().log("t")).containsExactly("r [1, 1]", "r [1, 2]");
        assertThat(rig.sink("t").sweeps())
                .singleElement()
                .satisfies(sweep -> assertThat(sweep.snapshot().epoch())
                        .isGreaterThan(rig.sink("t").changes().get(0).position().epoch()));
        assertThat(control.pendingResync()).isFalse();
    }

    @Test
    void aReaderSkipsWhatItsTopicHasLostOnlyToANewSnapshot() throws Exception {
        String topic = rig.once().topic("t");
        server.execute(database, "UPDATE t SET v = 2");
        rig.start();
        await().atMost(CaptureRig.PATIENCE).until(() -> RawTopic.fold(topic).get(1) == 2);
        rig.stop();
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(-1)))
                .all()
                .get();
        assertThat(rig.once().stops().get("t")).contains("no longer holds", "silt resync");

        control.requestResync(Set.copyOf(control.knownTables()));
        assertThat(rig.once().log("t")).containsExactly("r [1, 1]", "r [1, 2]");
    }

    @Test
    void afterATeardownTheTablesGoOnThroughAResync() throws Exception {
        String topic = rig.once().topic("t");
        assertThat(control.teardown())
                .anyMatch(thing -> thing.contains(database.slot()))
                .contains("the topic " + topic);
        await().until(() -> admin.listTopics().names().get().stream()
                .noneMatch(name -> name.startsWith(rig.source().topicPrefix())));
        server.execute(database, "UPDATE t SET v = 2");
        assertThat(rig.once().stops().get("t")).contains("silt resync");

        control.requestResync(Set.of());
        assertThat(rig.once().log("t")).containsExactly("r [1, 1]", "r [1, 2]");
        assertThat(rig.sink("t").sweeps()).hasSize(1);
    }

    @Test
    void aCaptureThatWaitsForItsSlotShowsThatItLives() throws SQLException {
        try (var writer = server.connect(database)) {
            writer.setAutoCommit(false);
            writer.createStatement().execute("UPDATE t SET v = 2");
            rig.start();
            await().atMost(CaptureRig.PATIENCE).until(control::isRunning);
            assertThat(List.of(control.isRunning(), control.isRunning())).containsOnly(true);
            writer.commit();
        }
        rig.eventually(() -> assertThat(rig.log("t")).containsExactly("r [1, 2]"));
    }

    @Test
    void aSecondCaptureFencesTheFirst() throws SQLException {
        rig.once().start();
        await().atMost(CaptureRig.PATIENCE).until(control::isRunning);
        assertThatThrownBy(control::teardown).hasMessageContaining("Stop the pipeline first");
        try (CaptureRig second = new CaptureRig(rig.source())) {
            second.start();
            await().atMost(CaptureRig.PATIENCE).until(() -> rig.failure().contains("Another Silt has taken over"));
            server.execute(database, "UPDATE t SET v = 2");
            second.eventually(() -> assertThat(second.log("t")).containsExactly("r [1, 1]", "upsert [1, 2]"));
        }
    }

    @Test
    void aRowPastTheLimitStopsItsTableAlone() throws SQLException {
        server.execute(database, "CREATE TABLE big (id INT PRIMARY KEY, body TEXT)");
        rig.once();
        server.execute(
                database,
                "INSERT INTO big VALUES (1, repeat('x', 15 << 20))",
                "INSERT INTO big VALUES (2, repeat('x', 17 << 20))",
                "UPDATE t SET v = 2");
        assertThat(rig.once().stops().get("big")).contains("the limit is 16,777,216");
        assertThat(rig.sink("big").changes()).hasSize(1);
        assertThat(rig.log("t")).endsWith("upsert [1, 2]");
    }

    @Test
    void aConnectorNamedByItsClassSnapshotsStreamsAndResyncs(@TempDir Path folder) throws IOException, SQLException {
        Path jar = jarOf("public class Other extends io.debezium.connector.postgresql.PostgresConnector {}", folder);
        server.execute(database, "CREATE TABLE emptied (id INT PRIMARY KEY)", "INSERT INTO emptied VALUES (1)");
        try (CaptureRig named = new CaptureRig(CaptureRig.source(new Connector.ByClass("Other", List.of(jar))));
                CaptureControl its = new CaptureControl(named.source(), named.cluster())) {
            named.choose(
                    TableChoice.ALL,
                    Map.of(
                            "database.hostname",
                            database.host(),
                            "database.port",
                            "" + database.port(),
                            "database.user",
                            database.user(),
                            "database.password",
                            database.password(),
                            "database.dbname",
                            database.database(),
                            "plugin.name",
                            "pgoutput",
                            "slot.name",
                            database.slot()));
            named.once().start();
            server.execute(database, "UPDATE t SET v = 2", "DELETE FROM emptied");
            named.eventually(() -> assertThat(named.log("emptied")).containsExactly("r [1]", "delete [1]"));
            assertThat(named.log("t")).containsExactly("r [1, 1]", "upsert [1, 2]");

            its.requestResync(Set.of());
            named.eventually(() -> assertThat(named.sink("emptied").sweeps()).hasSize(1));
            named.eventually(() -> assertThat(named.sink("t").sweeps()).hasSize(1));
            assertThat(named.log("t")).contains("r [1, 2]");
        }
    }

    private static Path jarOf(String connector, Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Other.java"), connector);
        Path jar = folder.resolve("other.jar");
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-proc:none", source.toString()))
                .isZero();
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "cf", jar.toString(), "-C", folder.toString(), "Other.class"))
                .isZero();
        return jar;
    }
}
