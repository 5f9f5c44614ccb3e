package dev.silt.capture.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.silt.capture.BinlogServer;
import dev.silt.capture.CaptureRig;
import dev.silt.capture.binlog.server.Offsets;
import dev.silt.capture.binlog.server.Position;
import dev.silt.capture.database.Bookmark;
import dev.silt.spec.model.Connector;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** One story, since it needs two servers of its own. */
class BinlogGapTests {
    private static final String RESET = Probe.MARIADB ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS";

    @Test
    void theStreamGoesOnWhereverTheLogDoesAndNowhereElse() throws SQLException {
        CompletableFuture<BinlogServer> starting =
                CompletableFuture.supplyAsync(() -> new BinlogServer("binlog-ignore-db=ignored", "log-bin=other"));
        try (BinlogServer primary = new BinlogServer();
                BinlogServer replica = starting.join();
                Probe probe = new Probe(primary)) {
            probe.begin("CREATE TABLE t (id INT PRIMARY KEY)");
            survivesACrash(probe);
            Connector.BuiltIn promoted = replica.address(probe.address.database());
            survivesAPromotion(probe, replica, promoted);
            seesPurgesAndResets(probe, replica, promoted);
            resumesWithoutGtids(probe, replica, promoted);

            replica.execute(promoted, "CREATE DATABASE ignored");
            assertThat(BinlogCheckTests.problemsOf(replica.address("ignored")))
                    .singleElement()
                    .asString()
                    .contains("binlog_ignore_db");
        }
    }

    private static void survivesACrash(Probe probe) throws SQLException {
        probe.server.restart();
        await().atMost(CaptureRig.PATIENCE).until(probe.ended()::isCompletedExceptionally);
        probe.use(probe.address);
        assertThat(probe.behind("INSERT INTO t VALUES (1)")).containsExactly("c t [1]");
    }

    private static void survivesAPromotion(Probe probe, BinlogServer replica, Connector.BuiltIn promoted)
            throws SQLException {
        probe.use(promoted);
        assertThat(probe.database().gapAt(probe.bookmark())).get().asString().contains("lacks transactions");

        probe.execute("INSERT INTO t VALUES (2)", "ALTER TABLE t ADD v INT");
        String source = "MASTER_HOST = '127.0.0.1', MASTER_PORT = %d, MASTER_USER = '%s', MASTER_PASSWORD = '%s', "
                .formatted(probe.address.port(), promoted.user(), promoted.password());
        replica.execute(
                replica.address(""),
                "FLUSH BINARY LOGS",
                Probe.MARIADB
                        ? "CHANGE MASTER TO " + source + "MASTER_USE_GTID = slave_pos"
                        : "CHANGE REPLICATION SOURCE TO " + source.replace("MASTER", "SOURCE")
                                + "SOURCE_AUTO_POSITION = 1, SOURCE_SSL = 1",
                "START REPLICA");
        await().atMost(CaptureRig.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> replica.execute(promoted, "SELECT v FROM t"));
        replica.execute(promoted, "STOP REPLICA", "INSERT INTO t VALUES (3, 3)");
        assertThat(probe.database().gapAt(withoutGtids(probe.bookmark())))
                .get()
                .asString()
                .contains("another server");
        assertThat(probe.changes()).containsExactly("c t [2]", "c t [3, 3]");
    }

    private static void seesPurgesAndResets(Probe probe, BinlogServer server, Connector.BuiltIn address)
            throws SQLException {
        probe.stop();
        Bookmark old = probe.bookmark();
        purge(probe, server, address);
        assertThat(probe.database().gapAt(withoutGtids(old))).get().asString().contains("purged");
        server.execute(address, "INSERT INTO t VALUES (4, 4)");
        assertThat(probe.database().retainedBytes(old)).isPositive();
        assertThat(probe.changes()).containsExactly("c t [4, 4]");
        probe.stop();
        purge(probe, server, address);
        assertThat(probe.database().gapAt(old)).get().asString().contains("purged");

        server.execute(address, RESET, "INSERT INTO t VALUES (5, 5)");
        assertThat(probe.database().gapAt(probe.bookmark())).get().asString().contains("reset");
        Bookmark early = probe.database().begin();
        assertThat(probe.database().retainedBytes(early)).isZero();
        server.execute(address, RESET, "INSERT INTO t VALUES (6, 6), (7, 7)", "DELETE FROM t");
        assertThat(probe.database().gapAt(early)).get().asString().contains("reset");
    }

    private static void resumesWithoutGtids(Probe probe, BinlogServer server, Connector.BuiltIn address)
            throws SQLException {
        if (!Probe.MARIADB) {
            server.execute(
                    address,
                    "RESET REPLICA ALL",
                    "SET GLOBAL gtid_mode = ON_PERMISSIVE",
                    "SET GLOBAL gtid_mode = OFF_PERMISSIVE",
                    "SET GLOBAL gtid_mode = OFF");
        }
        probe.resumeAt(withoutGtids(probe.database().begin()));
        server.execute(
                address, "INSERT INTO t VALUES (8, 8)", "FLUSH BINARY LOGS", "INSERT INTO t VALUES (9, 9), (10, 10)");
        assertThat(probe.changes()).containsExactly("c t [8, 8]", "c t [9, 9]", "c t [10, 10]");

        probe.rewindTo(probe.rowChanges().get(probe.rowChanges().size() - 1));
        server.execute(address, "ALTER TABLE t DROP v", "INSERT INTO t VALUES (11)");
        assertThat(probe.changes()).containsExactly("c t [9, 9]", "c t [10, 10]", "c t [11]");
    }

    /** A server keeps a file until its transactions are flushed and its readers are gone. */
    private static void purge(Probe probe, BinlogServer server, Connector.BuiltIn address) throws SQLException {
        server.execute(address, "FLUSH BINARY LOGS");
        Position end = (Position) probe.database().mark();
        Bookmark start = new Bookmark("", Offsets.of("", new Position("any.0", 0), null));
        Bookmark last = new Bookmark("", Offsets.of("", new Position(end.file(), 0), null));
        await().atMost(CaptureRig.PATIENCE).untilAsserted(() -> {
            server.execute(address, "PURGE BINARY LOGS TO '" + end.file() + "'");
            assertThat(probe.database().retainedBytes(start))
                    .isEqualTo(probe.database().retainedBytes(last));
        });
    }

    private static Bookmark withoutGtids(Bookmark bookmark) {
        return new Bookmark(
                bookmark.server(),
                Offsets.of(Offsets.serverOf(bookmark.offset()), Position.of(bookmark.offset()), null));
    }
}
