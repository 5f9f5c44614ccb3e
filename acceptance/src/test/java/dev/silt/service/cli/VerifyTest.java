package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.PostgresServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Comparing replicas with a real database, at rest and under writes. */
class VerifyTest extends DatabaseWorkspace {

    @BeforeEach
    void createTables() throws IOException, SQLException {
        open(PostgresServer.shared());
        execute(
                "CREATE TABLE accounts (id int PRIMARY KEY, balance bigint, email text)",
                "INSERT INTO accounts SELECT n, 0, n || '@example.com' FROM generate_series(1, 2000) n",
                "CREATE TABLE places (\"place name\" text, day date, size int, PRIMARY KEY (\"place name\", day))",
                "INSERT INTO places VALUES ('a \"b\"', '2024-01-31', 1), ('small', '2024-01-31', 0)",
                "CREATE TABLE events (what text)",
                "ALTER TABLE events REPLICA IDENTITY FULL",
                "INSERT INTO events VALUES ('x'), ('x'), ('y')");
        replicate(", mask: {'*.email': hash}, mask_salt: pepper", """
                public.accounts: {scd_type: 2}
                public.places:
                  where: size > 0
                  partition_by: day
                  select: {double_size: size * 2, lot: rand(), read_at: _metadata.timestamp}
                """);
    }

    @Test
    void namesEachKindOfDifferenceAndResyncMendsThem() throws SQLException {
        silt("run", "--once").exits(0);
        execute("UPDATE accounts SET balance = 5 WHERE id < 10", "DELETE FROM events WHERE what = 'y'");
        silt("run", "--once").exits(0);
        assertThat(silt("verify").exits(0).out())
                .contains("accounts: equal, rows 2,000", "places: equal, rows 1", "events: equal, rows 2");

        silt("sql", "--write", "UPDATE places SET double_size = 7").exits(0);
        execute(
                "DELETE FROM accounts WHERE id = 3",
                "INSERT INTO accounts VALUES (0, 0, '')",
                "INSERT INTO events VALUES ('x')");
        assertThat(silt("verify").exits(1).out())
                .contains(
                        "No pipeline is capturing",
                        "  id = 0 is missing",
                        "  id = 3 is not in the source",
                        "  place name = \"a \\\"b\\\"\" AND day = \"2024-01-31\" has other values",
                        "events: DIFFERS, rows 3, missing 1");

        silt("resync").exits(0);
        assertThat(silt("verify").exits(0).out()).contains("equal 3");
        assertThat(silt("verify", "--tables", "places").exits(0).out()).doesNotContain("accounts");
    }

    @Test
    void findsOnlyTheRealDifferenceUnderWrites() {
        silt("run", "--once").exits(0);
        silt("sql", "--write", "UPDATE accounts SET balance = -1 WHERE id = 2000")
                .exits(0);
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer =
                CompletableFuture.runAsync(() -> write(writing), task -> new Thread(task).start());
        try (Invocation run = silt("run")) {
            run.wordAfter("Metrics are at");
            Invocation.eventually(
                    () -> assertThat(status("events").get("rows").asInt()).isGreaterThan(3));
            assertThat(silt("verify").exits(1).out())
                    .contains("missing 0, extra 0, with other values 1", "  id = 2000 has other values", "equal 2");
        } finally {
            writing.set(false);
        }
        writer.join();
    }

    private void write(AtomicBoolean writing) {
        try (var connection = server.connect(database);
                var statement = connection.createStatement()) {
            for (int round = 1; writing.get(); round++) {
                statement.execute("UPDATE accounts SET balance = balance + 1 WHERE id = " + (1 + round % 50)
                        + "; INSERT INTO events VALUES ('" + round + "');"
                        + "INSERT INTO accounts VALUES (" + -round
                        + ", 0, ''); UPDATE accounts SET id = id - 1000000 WHERE id = " + (3 - round) + " AND id < 0;"
                        + "DELETE FROM accounts WHERE id = " + (6 - round - 1000000) + "; SELECT pg_sleep(0.01)");
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
