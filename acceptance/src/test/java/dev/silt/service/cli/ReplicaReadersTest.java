package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Queries over the tables of a replicated database. */
class ReplicaReadersTest extends DatabaseWorkspace {
    private static final String READERS = """
            tables:
              total: {materialized: SELECT sum(amount) AS n FROM Orders}
              audit: {streaming: "SELECT id, _change_type AS kind FROM STREAM(CHANGES(orders))"}
              held: {materialized: SELECT ward FROM in_quarantine}
            """;

    @BeforeEach
    void replicateOrders() throws SQLException {
        open(PostgresServer.shared());
        execute(
                "CREATE TABLE orders (id int PRIMARY KEY, amount int)",
                "CREATE TABLE in_quarantine (ward int PRIMARY KEY)",
                "INSERT INTO orders VALUES (1, 10), (2, 20)",
                "INSERT INTO in_quarantine VALUES (7)");
    }

    @Test
    void viewsAndChangeFeedsFollowTheirReplicas() throws IOException, SQLException {
        read(READERS + "  lost: {materialized: SELECT * FROM ordrs}\n");
        assertThat(update().exits(1).err()).contains("lost failed", "It reads ordrs", "'orders'");
        assertThat(stored("total", "n")).containsExactly("30");
        assertThat(stored("held", "ward")).containsExactly("7");

        read(READERS);
        silt("validate").exits(0);
        assertThat(silt("graph", "--format", "json").exits(0).out()).doesNotContain("\"quarantine\"");
        execute("DELETE FROM orders WHERE id = 1");
        update("--refresh", "orders,audit").exits(0);
        assertThat(stored("audit", "id", "kind")).containsExactly("1 delete", "1 insert", "2 insert");
        assertThat(stored("total", "n")).containsExactly("30");
        update("--refresh", "total").exits(0);
        assertThat(stored("total", "n")).containsExactly("20");

        execute("INSERT INTO in_quarantine SELECT generate_series(10, 20000)");
        land("visits/1.csv", "ward", "20000");
        Files.writeString(
                file,
                Files.readString(file)
                        + "  met: {streaming: \"SELECT ward FROM STREAM read_files('visits', format => 'csv') JOIN in_quarantine USING (ward)\"}\n");
        try (Invocation run = silt("run", "--full-refresh", "orders")) {
            Invocation.eventually(
                    () -> assertThat(stored("audit", "id", "kind")).containsExactly("2 insert"));
            Invocation.eventually(() -> assertThat(stored("met", "ward")).containsExactly("20000"));
            execute("INSERT INTO orders VALUES (3, 5)");
            Invocation.eventually(() -> assertThat(stored("total", "n")).containsExactly("25"));
            Invocation.eventually(() -> assertThat(stored("audit", "id")).containsExactly("2", "3"));
            run.stop().exits(0);
        }
        silt("teardown").exits(0);
    }

    private void read(String tables) throws IOException {
        replicate("", "public.orders: {}");
        Files.writeString(file, Files.readString(file) + tables);
    }
}
