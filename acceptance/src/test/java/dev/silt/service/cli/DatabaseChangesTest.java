package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.BinlogServer;
import dev.silt.capture.DatabaseServer;
import dev.silt.capture.PostgresServer;
import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The changes that are hard to replicate, from a real database to Delta. */
class DatabaseChangesTest extends DatabaseWorkspace {

    static Stream<DatabaseServer> servers() {
        return Stream.of(PostgresServer.shared(), BinlogServer.shared());
    }

    @Test
    void valuesThatAreNotSentAgainFollowTheirKey() throws IOException, SQLException {
        open(PostgresServer.shared());
        for (String table : List.of("latest", "history")) {
            execute(
                    "CREATE TABLE " + table
                            + " (id int PRIMARY KEY, n int, \"the body\" text, numbers numeric(9, 2)[])",
                    "ALTER TABLE " + table
                            + " ALTER \"the body\" SET STORAGE EXTERNAL, ALTER numbers SET STORAGE EXTERNAL",
                    "INSERT INTO " + table
                            + " SELECT n, 0, repeat(n::text, 9000), array_fill(n, ARRAY[2000]) FROM generate_series(1, 2) n");
        }
        execute("CREATE TABLE users (id int PRIMARY KEY, email text NOT NULL)", "INSERT INTO users VALUES (1, 'a')");
        execute("CREATE TABLE log (id int PRIMARY KEY)", "INSERT INTO log VALUES (1)");
        replicate("", "history: {scd_type: 2}\nusers: {keys: email}\nlog: {mode: append}");
        silt("run", "--once").exits(0);
        for (String table : List.of("latest", "history")) {
            execute(
                    "UPDATE " + table + " SET n = 1",
                    "UPDATE " + table + " SET id = 3 WHERE id = 1; UPDATE " + table + " SET id = 1 WHERE id = 2");
        }
        execute("UPDATE users SET email = 'b'", "UPDATE log SET id = 2");

        assertThat(silt("run", "--once").exits(1).err()).contains("users failed", "REPLICA IDENTITY FULL");
        assertThat(rows("SELECT _operation, id FROM log ORDER BY _position"))
                .containsExactly("snapshot,1", "delete,1", "insert,2");
        assertThat(silt("verify", "--tables", "latest,history").exits(0).out()).contains("equal 2");
        assertThat(
                        rows(
                                "SELECT id, n, left(`the body`, 2), length(`the body`), numbers[1999], __END_AT IS NULL FROM history"))
                .containsExactlyInAnyOrder(
                        "1,0,11,9000,1.00,false",
                        "2,0,22,9000,2.00,false",
                        "1,1,11,9000,1.00,false",
                        "2,1,22,9000,2.00,false",
                        "3,1,11,9000,1.00,true",
                        "1,1,22,9000,2.00,true");
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("servers")
    void columnsChangeWhileItRuns(DatabaseServer kind) throws IOException, SQLException {
        open(kind);
        String retype = database.kind() == Connector.Kind.POSTGRESQL
                ? "ALTER TABLE %s ALTER %s TYPE %s"
                : "ALTER TABLE %s MODIFY %s %s";
        execute(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, gone INT, old_name INT)",
                        "INSERT INTO t VALUES (1, 1, 1, 1), (2, 2, 2, 2)",
                "CREATE TABLE broken (id INT PRIMARY KEY, n INT)", "INSERT INTO broken VALUES (1, 1)");
        replicate("", "t: {renamed_columns: {old_name: new_name}}");
        try (Invocation run = silt("run")) {
            run.wordAfter("Metrics are at");
            awaitStatus("t", "rows", 2);
            awaitStatus("broken", "rows", 1);
            execute(
                    retype.formatted("broken", "n", "VARCHAR(9)"),
                    "INSERT INTO broken VALUES (2, 'two')",
                    retype.formatted("t", "n", "BIGINT"),
                    "ALTER TABLE t DROP COLUMN gone",
                    "ALTER TABLE t RENAME COLUMN old_name TO new_name",
                    "ALTER TABLE t ADD flag INT DEFAULT 7",
                    "INSERT INTO t VALUES (3, 5000000000, 3, 3)");
            awaitStatus("broken", "state", "failed");
            assertThat(status("broken").get("last_error").asText()).contains("--full-refresh");
            Invocation.eventually(() -> assertThat(rows("SELECT id, n, new_name, flag FROM t"))
                    .containsExactlyInAnyOrder("1,1,1,7", "2,2,2,7", "3,5000000000,3,3"));
        }
        silt("run", "--once", "--full-refresh", "broken").exits(0);
        assertThat(silt("verify").exits(0).out()).contains("broken: equal, rows 2", "t: equal, rows 3");
    }

    @Test
    void aScratchTableThatCannotBeCapturedFailsOnlyWhileItExists() throws IOException, SQLException {
        open(PostgresServer.shared());
        execute("CREATE TABLE t (id int PRIMARY KEY)");
        replicate("", "t: {}");
        try (Invocation run = silt("run")) {
            run.wordAfter("Metrics are at");
            for (int round = 0; round < 2; round++) {
                execute("CREATE TABLE scratch (n int)");
                awaitStatus("scratch", "state", "failed");
                execute("DROP TABLE scratch");
                Invocation.eventually(
                        () -> assertThat(silt("status").exits(0).out()).doesNotContain("scratch"));
            }
            execute("CREATE TABLE scratch (id int PRIMARY KEY)", "INSERT INTO scratch VALUES (1)");
            awaitStatus("scratch", "rows", 1);
        }
    }

    @Test
    void aKeyThatIsRedefinedStopsItsTableUntilAFullRefresh() throws IOException, SQLException {
        open(PostgresServer.shared());
        execute("CREATE TABLE t (id int PRIMARY KEY, part int)", "INSERT INTO t VALUES (1, 1)");
        replicate("", "t: {}");
        silt("run", "--once").exits(0);
        execute("ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id, part)", "INSERT INTO t VALUES (1, 2)");
        assertThat(silt("run", "--once").exits(1).err())
                .contains("has the keys [id], not [id, part]", "--full-refresh");
        silt("run", "--once", "--full-refresh", "t").exits(0);
        assertThat(silt("verify").exits(0).out()).contains("t: equal, rows 2");
    }
}
