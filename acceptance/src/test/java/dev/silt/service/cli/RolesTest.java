package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** One pipeline in a run for each role, which share nothing but Kafka and the storage. */
class RolesTest extends DatabaseWorkspace {
    @Test
    void changesPassFromTheDatabaseThroughEachRole() throws IOException, SQLException {
        open(PostgresServer.shared());
        execute("CREATE TABLE places (id int PRIMARY KEY, city text)", "INSERT INTO places VALUES (1, 'Oslo')");
        Files.writeString(file, """
                name: %s
                storage: lake
                state_dir: state/${ROLE}
                http: {port: 0}
                kafka: {bootstrap_servers: "%s"}
                sources:
                  db: {database: {url: "%s", user: "${DB_USER:-nobody}", password: "%s"}}
                  visits: {kafka: {topic: %s, format: json}, schema: "id INT, visitor STRING"}
                  copies: {kafka: {topic: %s, format: json}, schema: "visitor STRING, city STRING"}
                replicate: {db: {}}
                tables:
                  named: {streaming: "SELECT visitor, city FROM STREAM(visits) JOIN places USING (id)"}
                  copied: {streaming: SELECT * FROM STREAM(copies)}
                sinks:
                  out: {kafka: {topic: %6$s, format: json}, stream: SELECT * FROM STREAM(named)}
                """.formatted(
                database.database(), broker.address(), database, database.password(), topic, broker.newTopic()));
        send("{\"id\": 1, \"visitor\": \"a\"}");

        // Only capture has a user that the database knows, and it comes last: the join must wait for its snapshot.
        try (Invocation transform = role("transform");
                Invocation apply = role("apply")) {
            Invocation.eventually(() ->
                    assertThat(stored("_hidden/named.named.visits", "visitor")).containsExactly("a"));
            environment.put("DB_USER", database.user());
            try (Invocation first = role("capture")) {
                awaitCopies("a Oslo");
                first.stop().exits(0);
            }
            execute("INSERT INTO places VALUES (2, 'Lima')", "CREATE TABLE stock AS SELECT 7 AS amount");
            try (Invocation second = role("capture")) {
                Invocation.eventually(() -> assertThat(second.err()).contains("db.public.stock failed"));
                execute("ALTER TABLE stock REPLICA IDENTITY FULL");
                Invocation.eventually(
                        () -> assertThat(stored("stock", "amount")).containsExactly("7"));
                Invocation.eventually(() -> assertThat(stored("places", "city")).containsExactly("Lima", "Oslo"));
                send("{\"id\": 2, \"visitor\": \"b\"}");
                awaitCopies("a Oslo", "b Lima");

                send("no JSON");
                Invocation.eventually(() -> assertThat(transform.err()).contains("named is skipped", "out is skipped"));
                assertThat(apply.err()).contains("named failed", "--skip " + topic + ":0:2");
                send("{\"id\": 1, \"visitor\": \"c\"}");
                silt("resume", "named", "--skip", topic + ":0:2").exits(0);
                awaitCopies("a Oslo", "b Lima", "c Oslo");
                assertThat(second.stop().exits(0).err()).contains("takes db").doesNotContain("places");
            }
            assertThat(transform.stop().exits(0).err()).contains("takes named, out");
            assertThat(apply.stop().exits(0).err()).doesNotContain("nobody", "out:");
        }
    }

    private Invocation role(String name) {
        environment.put("ROLE", name);
        return silt("run", "--role", name);
    }

    private void awaitCopies(String... rows) {
        Invocation.eventually(
                () -> assertThat(stored("copied", "visitor", "city")).containsExactly(rows));
    }
}
