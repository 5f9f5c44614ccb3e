package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.PostgresServer;
import java.net.URI;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class RetainedLogTest extends DatabaseWorkspace {
    private static final String RETAINED = "silt_capture_retained_bytes{source=\"db\"}";
    private static final long SEGMENT = 16 << 20;

    @Test
    void itIsWhatTheSlotHoldsBackAlsoWhileTheLogCannotBeRead() throws Exception {
        open(PostgresServer.shared());
        String user = database.database() + "_reader";
        execute("CREATE TABLE orders (id int PRIMARY KEY)", "CREATE TABLE other (id int PRIMARY KEY)");
        execute(
                "CREATE ROLE %s LOGIN SUPERUSER PASSWORD '%s'".formatted(user, database.password()),
                "ALTER DATABASE %s OWNER TO %s".formatted(database.database(), user),
                "ALTER TABLE orders OWNER TO " + user);
        replicate(", tables: public.orders", "public.orders: {}");
        Files.writeString(file, Files.readString(file).replace("user: " + database.user(), "user: " + user));
        String disconnect = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '" + user + "'";
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            awaitStatus("orders", "state", "running");
            try (Connection writer = server.connect(database);
                    Statement statement = writer.createStatement()) {
                // An open transaction holds the slot back.
                statement.execute("BEGIN; INSERT INTO orders VALUES (0)");
                assertGrowthShows(metrics, 1);
                assertThat(get(metrics.resolve("/api/overview")).body()).contains("\"outages\":[]");
            }

            execute("ALTER ROLE " + user + " NOSUPERUSER", disconnect);
            Invocation.eventually(() ->
                    assertThat(get(metrics.resolve("/api/overview")).body()).contains("db is not being read"));
            assertGrowthShows(metrics, 10);

            execute("ALTER ROLE " + user + " NOLOGIN");
            Invocation.eventually(() -> assertThat(get(metrics).body()).doesNotContain(RETAINED));
        }
    }

    /** Each switch gives up the rest of a segment. */
    private void assertGrowthShows(URI metrics, int firstId) throws SQLException {
        for (int id = firstId; id < firstId + 3; id++) {
            execute("INSERT INTO other VALUES (" + id + ")", "SELECT pg_switch_wal()");
        }
        long grown = heldBack();
        assertThat(grown).isGreaterThan(2 * SEGMENT);
        Invocation.eventually(() ->
                assertThat(LagTest.value(metrics, RETAINED)).isBetween(grown - SEGMENT / 2.0, (double) heldBack()));
    }

    private long heldBack() throws SQLException {
        try (Connection connection = server.connect(database);
                Statement statement = connection.createStatement();
                ResultSet slot = statement.executeQuery(
                        "SELECT pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots WHERE database = current_database()")) {
            assertThat(slot.next()).isTrue();
            return slot.getLong(1);
        }
    }
}
