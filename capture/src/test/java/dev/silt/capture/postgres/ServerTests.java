package dev.silt.capture.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.capture.CaptureRig;
import dev.silt.capture.PostgresServer;
import dev.silt.capture.Servers;
import dev.silt.capture.database.Bookmark;
import dev.silt.capture.postgres.stream.Commits;
import dev.silt.capture.run.Outages;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.Connector;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** A server that is set up wrongly, or has lost Silt's place. */
class ServerTests {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY)";

    private static List<UserError> check(
            Connector.BuiltIn like, int port, String database, String password, Map<String, String> properties)
            throws SQLException {
        Connector.BuiltIn address = new Connector.BuiltIn(
                like.kind(), like.host(), port, database, Map.of(), like.user(), password, like.slot(), "p");
        try (PostgresDatabase checked = new PostgresDatabase(Probe.source(address, properties), address)) {
            return checked.check();
        }
    }

    @Test
    void aMistakeIsTheUsersAndAnOutageIsNot() throws SQLException {
        try (Probe probe = new Probe()) {
            Connector.BuiltIn good = probe.address;
            assertThat(check(good, good.port(), good.database(), "wrong-secret", Map.of()))
                    .singleElement()
                    .asString()
                    .contains("password authentication failed")
                    .doesNotContain("wrong-secret");
            assertThat(check(good, good.port(), "absent", good.password(), Map.of()))
                    .singleElement()
                    .asString()
                    .contains("\"absent\" does not exist");
            assertThat(check(
                            good,
                            good.port(),
                            good.database(),
                            good.password(),
                            Map.of("column.exclude.list", "x", "poll.interval.ms", "5")))
                    .singleElement()
                    .asString()
                    .contains("column.exclude.list");
            probe.begin();
            assertThat(check(good, good.port(), "postgres", good.password(), Map.of()))
                    .singleElement()
                    .asString()
                    .contains("another database");
            assertThatThrownBy(() -> check(good, Servers.freePort(), "any", "", Map.of()))
                    .isInstanceOf(SQLException.class);
        }
    }

    @Test
    void namesTheSettingsThatAServerLacksAndReconnectsAfterItsRestart() throws SQLException {
        try (Probe probe =
                new Probe(new PostgresServer("wal_level=replica", "max_replication_slots=1", "max_wal_senders=0"))) {
            assertThat(probe.database.check().toString())
                    .contains(
                            "ALTER SYSTEM SET wal_level = logical;",
                            "SET max_replication_slots = 10;",
                            "SET max_wal_senders = 10;");
            probe.server.restart();
            assertThatThrownBy(probe.database::tables).isInstanceOf(SQLException.class);
            assertThat(probe.database.tables()).isEmpty();
        }
    }

    @Test
    void findsEachKindOfGap() throws SQLException {
        try (Probe probe = new Probe(TABLE)) {
            PostgresDatabase database = probe.database;
            Bookmark start = probe.begin();
            probe.stream(start);
            probe.execute("INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2)");
            Bookmark later = new Bookmark(
                    start.server(),
                    database.records().resumeOffset(probe.changes().get(1)));
            assertThatThrownBy(database::begin)
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("in use")
                    .satisfies(refusal -> assertThat(Outages.ofDatabase(refusal, CaptureRig.source(probe.address)))
                            .hasMessageContaining("its own name"));
            assertThat(database.retainedBytes(later)).isPositive();
            probe.stop();
            assertThat(database.gapAt(later)).isEmpty();

            assertThat(database.gapAt(new Bookmark("1/1", later.offset())).orElseThrow())
                    .contains("another cluster");
            // What a restored copy looks like, before and after its own log has passed the place.
            for (long distance : List.of(8L, 1L << 40)) {
                Bookmark unknown =
                        new Bookmark(start.server(), Commits.offsetAfter(Commits.lastIn(later.offset()) + distance));
                assertThat(database.gapAt(unknown).orElseThrow()).contains("restored");
            }
            probe.execute("SELECT pg_replication_slot_advance('" + probe.address.slot() + "', pg_current_wal_lsn())");
            assertThat(database.gapAt(later).orElseThrow()).contains("has moved on");

            Bookmark second = probe.begin();
            probe.execute("DROP PUBLICATION " + probe.address.publication());
            probe.publish();
            assertThat(database.gapAt(second).orElseThrow()).contains("publication");
            database.teardown();
            assertThat(database.gapAt(second).orElseThrow()).contains("is gone");
            probe.publish();
            probe.stream(second);
            assertThatThrownBy(probe::changes).hasStackTraceContaining("no longer available");
            assertThat(database.gapAt(second).orElseThrow()).contains("is gone");
        }
    }

    @Test
    void aSlotThatKeptTooMuchLogIsAGap() throws SQLException {
        try (Probe probe = new Probe(new PostgresServer("max_slot_wal_keep_size=0"))) {
            Bookmark start = probe.begin();
            Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> {
                probe.database.heartbeat();
                probe.execute("SELECT pg_switch_wal()", "CHECKPOINT");
                return probe.database.gapAt(start).isPresent();
            });
            assertThat(probe.database.gapAt(start).orElseThrow()).contains("discarded");
            assertThat(probe.database.gapAt(probe.begin())).isEmpty();
        }
    }

    @Test
    void theSlotMovesOnWhileOnlyOtherDatabasesWrite() throws SQLException {
        try (Probe probe = new Probe(TABLE);
                CaptureRig rig = new CaptureRig(CaptureRig.source(probe.address))) {
            rig.once().start();
            probe.server.newDatabase();
            String passed = "SELECT 1 FROM pg_replication_slots WHERE slot_name = '%s' AND confirmed_flush_lsn > '%s'"
                    .formatted(
                            probe.address.slot(),
                            probe.query("SELECT pg_current_wal_lsn()").get(0));
            Awaitility.await()
                    .atMost(CaptureRig.PATIENCE)
                    .until(() -> !probe.query(passed).isEmpty());
        }
    }
}
