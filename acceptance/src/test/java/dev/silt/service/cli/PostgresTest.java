package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.silt.capture.PostgresServer;
import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The example pipeline, on a real server. */
class PostgresTest extends Workspace {
    private static final Path EXAMPLE = Path.of(System.getProperty("silt.root"), "examples", "postgres");
    private static final String CITIES = "SELECT id, city, __END_AT IS NULL FROM customers";

    private final PostgresServer server = PostgresServer.shared();
    private final Connector.BuiltIn database = server.newDatabase();

    @BeforeEach
    void setUpTheExample() throws IOException, SQLException {
        execute(Files.readString(EXAMPLE.resolve("shop.sql")));
        environment.put("DATABASE_URL", database.toString());
        environment.put("PGUSER", database.user());
        environment.put("PGPASSWORD", database.password());
        Files.writeString(
                file,
                Files.readString(EXAMPLE.resolve("pipeline.yaml")).replace("name: shop", "name: " + database.database())
                        + "kafka: {bootstrap_servers: '" + broker.address() + "'}\nhttp: {port: 0}\n");
    }

    private void execute(String... statements) throws SQLException {
        server.execute(database, statements);
    }

    /** Drops the slot at a moment when nothing reads it, and changes rows that it would have held. */
    private void loseTheSlotAnd(String changes) {
        Invocation.eventually(() -> assertThatCode(() -> execute(
                        "SELECT pg_terminate_backend(active_pid, 1000) FROM pg_replication_slots WHERE database = current_database()",
                        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()",
                        changes))
                .doesNotThrowAnyException());
    }

    @Test
    void singleUpdatesFromValidateToTeardown() throws IOException, SQLException {
        assertThat(silt("validate", "--connect").exits(0).out())
                .contains("public.customers goes to customers (SCD 2)", "page_views (append)", "shop_db: ready");
        silt("run", "--once").exits(0);
        execute(
                "UPDATE customers SET city = 'Paris' WHERE id = 1",
                "UPDATE customers SET last_login = now()",
                "DELETE FROM orders WHERE id = 11");
        silt("run", "--once").exits(0);

        loseTheSlotAnd("DELETE FROM customers WHERE id = 2");
        assertThat(silt("run", "--once").exits(1).err()).containsOnlyOnce("silt resync");
        assertThat(status("orders").get("last_error").asText()).contains("silt resync");
        silt("resync").exits(0);
        assertThat(rows(CITIES + " UNION ALL SELECT id, string(amount), null FROM orders"))
                .containsExactlyInAnyOrder("1,London,false", "1,Paris,true", "2,New York,false", "10,19.99,");
        assertThat(status("page_views").get("rows").asInt()).isGreaterThanOrEqualTo(2);

        assertThat(silt("run", "--once", "--full-refresh", "customers").exits(2).err())
                .contains("lose its history");
        silt("run", "--once", "--full-refresh", "customers", "--force").exits(0);
        assertThat(status("customers").get("rows").asInt()).isEqualTo(1);

        assertThat(silt("teardown").exits(0).out()).contains("slot", "publication", "public.orders");
        try (Connection connection = server.connect(database);
                ResultSet left = connection
                        .createStatement()
                        .executeQuery(
                                "SELECT 1 FROM pg_replication_slots WHERE database = current_database() UNION SELECT 1 FROM pg_publication")) {
            assertThat(left.next()).isFalse();
        }
        assertThat(silt("teardown").exits(0).out()).doesNotContain("Removed");
        assertThat(status("orders").get("rows").asInt()).isEqualTo(1);
    }

    @Test
    void tablesComeStopAndRecoverWhileItRuns() throws IOException, SQLException {
        try (Invocation run = silt("run")) {
            URI metrics = URI.create(run.wordAfter("Metrics are at"));
            awaitStatus("orders", "rows", 2);
            awaitStatus("customers", "rows", 2);

            execute("CREATE TABLE stock (id int PRIMARY KEY, amount int)", "INSERT INTO stock VALUES (1, 1)");
            awaitStatus("stock", "rows", 1);
            String scrape = get(metrics).body();
            assertThat(scrape)
                    .contains("silt_capture_connected{source=\"shop_db\"} 1.0", "silt_table_up{table=\"stock\"} 1.0");

            execute(
                    "ALTER TABLE stock ALTER amount TYPE date USING date '2020-01-01'",
                    "INSERT INTO stock VALUES (2, now())");
            awaitStatus("stock", "state", "failed");
            execute("UPDATE customers SET city = 'Paris' WHERE id = 1");
            awaitStatus("customers", "rows", 3);

            loseTheSlotAnd("UPDATE customers SET city = 'Rome' WHERE id = 1");
            awaitStatus("customers", "state", "failed");
            assertThat(get(metrics.resolve("/readyz")).body()).contains("customers: failed");
            assertThat(silt("resync", "--tables", "public.customers,orders")
                            .exits(0)
                            .err())
                    .contains("the running pipeline");
            assertThat(status("customers").get("rows").asInt()).isEqualTo(4);

            execute("INSERT INTO orders VALUES (12, 1, 1)");
            awaitStatus("orders", "rows", 3);
            assertThat(run.stop().exits(1).err()).contains("Failed: stock");
        }
    }

    @Test
    void whatIsWrongIsNamedWithoutThePassword() throws IOException, SQLException {
        execute("CREATE SCHEMA other", "CREATE TABLE other.\"Orders\" (id int PRIMARY KEY)");
        assertThat(silt("validate", "--connect").exits(2).out()).contains("case does not tell names apart");

        environment.put("PGPASSWORD", "hunter2");
        assertThat(silt("validate", "--connect").exits(2).out())
                .contains("password")
                .doesNotContain("hunter2");
        assertThat(silt("run").exits(1).err()).contains("shop_db failed").doesNotContain("hunter2");
        assertThat(status("shop_db.*").get("state").asText()).isEqualTo("failed");
    }
}
