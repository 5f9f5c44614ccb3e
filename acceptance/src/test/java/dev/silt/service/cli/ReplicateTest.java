package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One topic that carries many tables. */
class ReplicateTest extends Workspace {
    private int position;

    private void replicate(String settings, String rest) throws IOException {
        define(
                "  shop: {kafka: {topic: %s, format: debezium-json, exclude_tables: skipped}}\nreplicate: {shop: {%s}}\n%s"
                        .formatted(topic, settings, rest));
    }

    private String keyless(String table, int id, String name) {
        String[] parts = table.split("\\.", 2);
        return """
                {"op": "c", "after": {"id": %d, "name": "%s"}, "source": {"connector": "mysql", "db": "%s", "table": "%s", \
                "file": "log.1", "pos": %d, "ts_ms": %5$d000}}""".formatted(id, name, parts[0], parts[1], ++position);
    }

    private String row(String table, int id, String name) {
        return "{\"id\": " + id + "}^" + keyless(table, id, name);
    }

    @Test
    void eachTableGetsItsOwnWithItsSettings() throws IOException {
        replicate("defaults: {scd_type: 2}, tables: {a.orders: {scd_type: 1, name: sales}, a.user: {}}", "");
        send(row("a.orders", 1, "old"), row("a.users", 1, "Ada"), keyless("a.log", 1, "x"), row("a.skipped", 1, "x"));
        send(row("a.orders", 1, "new"), row("a.users", 1, "Eve"), keyless("a.log", 1, "x"), row("a.../up", 7, "x"));

        assertThat(silt("run", "--once").exits(0).err())
                .contains("a.log has no key", "tables.a.user matches no table", "Did you mean 'a.users'?");

        assertThat(
                        rows(
                                "SELECT (SELECT max(name) FROM sales), (SELECT count(*) FROM users), (SELECT count(*) FROM log)"))
                .containsExactly("new,2,2");
        assertThat(silt("status").exits(0).out())
                .containsPattern("sales +stopped +1 +0 ")
                .containsPattern("up_\\w{8} +stopped +1 +0 ")
                .doesNotContain("skipped");

        long usersVersion = status("users").get("version").asLong();
        send(row("a.orders", 2, "more"), row("a.users", 2, "Bob"));
        silt("run", "--once", "--refresh", "a.orders", "--full-refresh", "log").exits(0);
        assertThat(status("sales").get("rows").asInt()).isEqualTo(2);
        assertThat(status("log").get("rows").asInt()).isEqualTo(2);
        assertThat(status("users").get("version").asLong()).isEqualTo(usersVersion);
        assertThat(silt("resume", "a.users").exits(2).err()).contains("users was not stopped by a RESTORE");
        assertThat(silt("run", "--refresh", "sale").exits(2).err()).contains("Did you mean 'sales'?");
        assertThat(silt("resync").exits(2).err()).contains("has no database source");
    }

    @Test
    void aLatecomerStopsAloneUntilItHasANameOfItsOwn() throws IOException {
        String declared = "tables: {towns: {apply_changes: {from: shop, keys: id}}}";
        replicate("", declared);
        send(row("a.orders", 1, "a"), row("b.orders", 2, "b"), row("a.ORDERS", 3, "c"));
        send(row("a.orders_quarantine", 4, "d"), row("a.Towns", 5, "e"));

        assertThat(silt("run", "--once").exits(1).err())
                .contains("Failed: shop.b.orders, shop.a.ORDERS, shop.a.orders_quarantine, shop.a.Towns");
        assertThat(status("shop.b.orders").get("last_error").asText())
                .contains("'orders' holds shop.a.orders", "add 'b.orders: {name: ...}'");
        assertThat(status("orders").get("rows").asInt()).isEqualTo(1);

        // Only storage knows now whose the name is.
        Files.move(folder.resolve(".silt"), folder.resolve("gone"));
        Files.writeString(
                file,
                Files.readString(file)
                        .replace("exclude_tables: skipped", "tables: b.*")
                        .replace("towns:", "Orders:"));
        assertThat(silt("run", "--once").exits(1).err()).contains("Failed: tables.Orders, shop.b.orders");

        replicate(
                "name: '{schema}_{table}', tables: {a.ORDERS: {name: big}, orders_quarantine: {name: held}}", declared);
        silt("run", "--once").exits(0);
        assertThat(status("b_orders").get("rows").asInt()).isEqualTo(1);
        assertThat(silt("status").exits(0).out()).doesNotContain("failed");
    }

    @Test
    void aRunWaitsForItsTablesAndSumsUpMany() throws IOException {
        replicate("tables: {log: {scd_type: 2}}", "");
        try (Invocation run = silt("run")) {
            run.wordAfter("Metrics are at");
            send(IntStream.range(0, 31)
                    .mapToObj(number -> row("a.t" + number, 1, "x"))
                    .toArray(String[]::new));
            send(keyless("a.log", 1, "x"));
            awaitStatus("t30", "rows", 1);
            awaitStatus("log", "state", "failed");

            assertThat(status("log").get("last_error").asText()).contains("scd_type needs a key");
            assertThat(silt("teardown").exits(2).err()).contains("Stop it first");
            assertThat(run.stop().exits(1).err()).contains("32 tables: 1 failed, 31 stopped");
        }
    }

    @Test
    void teardownSaysThatItLeavesTheDatabaseOfAnotherConnectorAlone() throws IOException {
        define("""
                  other: {database: {connector: io.debezium.connector.postgresql.PostgresConnector, properties: {database.hostname: 127.0.0.1}}}
                replicate: {other: {}}
                """);
        assertThat(silt("teardown").exits(0).out())
                .contains("source other is left alone")
                .doesNotContain("left in the sources");
    }

    @Test
    void aSourceThatFailsBeforeItHasTablesFailsTheRun() throws IOException {
        topic = "absent";
        replicate("", "");

        assertThat(silt("run", "--once").exits(1).err()).contains("shop failed", "absent");
        assertThat(status("shop.*").get("state").asText()).isEqualTo("failed");
    }

    @Test
    void aSeedIsReadOnceAndLosesToEveryEvent() throws IOException {
        String export = broker.newTopic();
        String seeded = """
                  export: {kafka: {topic: %s, format: json}, schema: "id INT, city STRING"}
                tables: {towns: {apply_changes: $CITIES, seed: export, delete_when: ts = 9}}}
                """;
        define(seeded.formatted("absent"));
        assertThat(silt("validate", "--connect").exits(2).out()).contains("absent");
        define(seeded.formatted(export));
        send(city(1, "expired", 1), city(2, "Rome", 2), city(3, "gone", 9));
        broker.expireBefore(topic, 1);
        SharedBroker.send(
                broker.address(), export, List.of(city(1, "Oslo", 0), city(2, "Lima", 0), city(3, "Bern", 0)));

        try (Invocation run = silt("run")) {
            awaitStatus("towns", "lag", 0);
            SharedBroker.send(broker.address(), export, List.of(city(4, "late", 0)));
            send(city(5, "Pune", 3));
            awaitStatus("towns", "rows", 3);
            run.stop().exits(0);
        }
        broker.expireBefore(export, 4);
        silt("run", "--once").exits(0);

        assertThat(rows("SELECT id, city FROM towns")).containsExactlyInAnyOrder("1,Oslo", "2,Rome", "5,Pune");

        define(seeded.formatted("absent"));
        assertThat(silt("validate", "--connect").exits(0).out()).contains("export: no longer needed");
    }
}
