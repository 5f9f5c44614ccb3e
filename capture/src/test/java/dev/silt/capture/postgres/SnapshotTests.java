package dev.silt.capture.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.capture.database.Snapshot;
import dev.silt.capture.database.SourceTable;
import dev.silt.capture.database.TableMoved;
import dev.silt.capture.database.TableRows;
import dev.silt.capture.postgres.session.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class SnapshotTests {
    private static final String LOCKED =
            "SELECT relname FROM pg_locks JOIN pg_class ON oid = relation WHERE relname IN ('a', 'b')"
                    + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";

    @Test
    void aTableThatMovedSinceTheSnapshotIsNotReadAsEmptyOrMixedUp() throws SQLException {
        List<String> moves = List.of(
                "TRUNCATE %s",
                "ALTER TABLE %s ALTER n TYPE bigint",
                "DROP TABLE %s",
                "ALTER TABLE %s DROP n, ADD n int",
                "ALTER TABLE %1$s RENAME TO old; CREATE TABLE %1$s (LIKE old)");
        try (Probe probe = new Probe("CREATE TABLE calm (id int PRIMARY KEY)", "INSERT INTO calm VALUES (1)")) {
            for (int index = 0; index < moves.size(); index++) {
                probe.execute("CREATE TABLE t" + index + " (id int PRIMARY KEY, n int)");
            }
            for (String name : List.of("detached", "emptied")) {
                probe.execute(
                        "CREATE TABLE %1$s (id int PRIMARY KEY) PARTITION BY LIST (id); CREATE TABLE %1$s_1 PARTITION OF %1$s DEFAULT"
                                .formatted(name));
            }
            List<SourceTable> tables = probe.database.tables();
            try (Snapshot snapshot = probe.database.snapshot(tables)) {
                for (int index = 0; index < moves.size(); index++) {
                    probe.execute(moves.get(index).formatted("t" + index));
                }
                probe.execute(
                        "ALTER TABLE detached DETACH PARTITION detached_1",
                        "TRUNCATE emptied_1",
                        "ALTER TABLE calm ADD n int",
                        "DELETE FROM calm");
                for (SourceTable table : tables.subList(1, tables.size())) {
                    assertThatThrownBy(() -> snapshot.read(table), "%s", table.name())
                            .isInstanceOf(TableMoved.class);
                }
                assertThat(probe.rows(snapshot, tables.get(0))).containsExactly(List.of(1));
            }
        }
    }

    @Test
    void locksOnlyTheTableInHandAndOutlastsTimeouts() throws Exception {
        try (Probe probe = new Probe(
                        "CREATE TABLE a (id int PRIMARY KEY)",
                        "CREATE TABLE b (id int PRIMARY KEY, body text)",
                        "INSERT INTO b SELECT i, repeat('x', 1 << 20) FROM generate_series(1, 40) i");
                Connection admin = probe.connect()) {
            for (String timeout : List.of("statement", "idle_session", "idle_in_transaction_session")) {
                Sql.execute(
                        admin, "ALTER DATABASE " + probe.address.database() + " SET " + timeout + "_timeout = 2000");
            }
            Snapshot snapshot = probe.database.snapshot(probe.database.tables());
            Object[] values = new Object[2];
            assertThat(probe.rows(snapshot, probe.table("a"))).isEmpty();
            try (TableRows rows = snapshot.read(probe.table("b"))) {
                Sql.execute(admin, "SELECT pg_sleep(2.2)");
                assertThat(Sql.texts(admin, LOCKED)).containsOnly("b");
                for (int row = 0; row < 20; row++) {
                    assertThat(rows.next(values)).isTrue();
                }
            }
            assertThat(Sql.texts(admin, "SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
                    .isEmpty();
            TableRows again = snapshot.read(probe.table("b"));
            snapshot.close();
            assertThatThrownBy(() -> {
                        while (again.next(values)) {
                            assertThat((String) values[1]).hasSize(1 << 20);
                        }
                    })
                    .isInstanceOf(SQLException.class);
            Awaitility.await().until(() -> Sql.texts(admin, LOCKED).isEmpty());
        }
    }

    @Test
    void anInterruptEndsTheWaitForAnOpenTransaction() throws Exception {
        try (Probe probe = new Probe();
                Connection writer = probe.connect()) {
            String slots = "SELECT 1 FROM pg_replication_slots WHERE database = current_database()";
            Sql.execute(writer, "BEGIN; SELECT pg_current_xact_id()");
            ExecutorService thread = Executors.newSingleThreadExecutor();
            Future<Snapshot> opening = thread.submit(() -> probe.database.snapshot(List.of()));
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> !probe.query(slots).isEmpty());
            thread.shutdownNow();
            assertThatThrownBy(opening::get).hasCauseInstanceOf(SQLException.class);
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> probe.query(slots).isEmpty());
        }
    }
}
