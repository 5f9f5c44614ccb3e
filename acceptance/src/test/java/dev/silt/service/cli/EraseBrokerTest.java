package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.PostgresServer;
import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** What {@code erase} leaves in the embedded broker, whose files lie under storage. */
class EraseBrokerTest extends EraseWorkspace {
    @Test
    void aMessageGoesOnceNoTableWouldTakeIt() throws IOException {
        defineOffline("""
                sources: {people: {kafka: {topic: people, format: json}}}
                tables:
                  users: {apply_changes: {from: people, keys: email, sequence_by: ts, on_bad_record: quarantine}}
                  visits: {streaming: "SELECT email, ts FROM STREAM(people) WHERE ts > 1", on_bad_record: quarantine}
                """);
        try (Invocation run = silt("run");
                var producer = new KafkaProducer<>(
                        Map.<String, Object>of(
                                "bootstrap.servers", run.wordAfter("listens on"),
                                "compression.type", "gzip",
                                "transactional.id", "shop"),
                        new StringSerializer(),
                        new StringSerializer())) {
            producer.initTransactions();
            produce(producer, "zelda zeldaville 1", "ann Oslo 1", "zelda Oslo 2", "ann Lima 2");
            producer.commitTransaction();
            produce(producer, "zelda zeldaburg 3", "ghost Oslo 3");
            producer.abortTransaction();
            produce(producer, "{\"email\": \"zelda@x.org\", broken", "bob Oslo 2", "zelda Oslo 4");
            producer.commitTransaction();
            awaitStatus("visits", "rows", 4);
            awaitStatus("users", "rows", 3);

            assertThat(erase("users", IS_ZELDA))
                    .contains("let go of 1 message.", "in 4 messages with rows that are not erased from visits")
                    .containsPattern("silt erase \\S+ visits --where");
            assertThat(filesWith("zeldaville")).isEmpty();
            assertThat(String.join("\n", filesWith("zeldaburg"))).contains("_kafka");
            assertThat(erase("visits", IS_ZELDA)).contains("let go of 4 messages.");
            assertThat(filesWith(SECRET)).isEmpty();

            produce(producer, "cy Oslo 2", "zelda Oslo 5");
            producer.commitTransaction();
            Invocation.eventually(() -> assertThat(stored("users", "email")).contains("cy@x.org"));
            run.stop().exits(0);
        }
        assertThat(erase("users", IS_ZELDA)).contains("let go of 1 message.");
        assertThat(filesWith(SECRET)).isEmpty();

        update("--full-refresh-all").exits(0);
        assertThat(stored("users", "email", "city"))
                .containsExactly("ann@x.org Lima", "bob@x.org Oslo", "cy@x.org Oslo");
        assertThat(stored("visits", "email")).containsExactly("ann@x.org", "bob@x.org", "cy@x.org");
        assertThat(filesWith(SECRET)).isEmpty();
    }

    @Test
    void aDatabaseIsCapturedOnWhileItsTopicIsRewritten() throws IOException, SQLException {
        PostgresServer server = PostgresServer.shared();
        Connector.BuiltIn database = server.newDatabase();
        server.execute(
                database,
                "CREATE TABLE users (email text PRIMARY KEY, city text)",
                "ALTER TABLE users REPLICA IDENTITY FULL",
                "INSERT INTO users VALUES ('zelda@x.org', 'zeldaville'), ('ann@x.org', 'Oslo')");
        defineOffline("""
                kafka: {topic_prefix: %s}
                sources: {db: {database: {url: "%s", user: %s, password: "%s"}}}
                replicate: {db: {}}
                """.formatted(database.database(), database, database.user(), database.password()));
        try (Invocation run = silt("run")) {
            Invocation.eventually(() -> assertThat(stored("users", "email")).hasSize(2));
            server.execute(
                    database,
                    "UPDATE users SET city = 'zeldaburg' WHERE email = 'zelda@x.org'",
                    "UPDATE users SET email = 'zelda@y.org' WHERE email = 'zelda@x.org'",
                    "DELETE FROM users WHERE email = 'zelda@y.org'",
                    "UPDATE users SET city = 'Lima'");
            Invocation.eventually(() -> assertThat(stored("users", "city")).containsExactly("Lima"));
            assertThat(String.join("\n", filesWith(SECRET))).contains("_kafka");

            assertThat(erase("users", "city = 'zeldaburg'")).contains("erased 2 keys", "let go of 5 messages.");
            assertThat(filesWith(SECRET)).isEmpty();
            server.execute(database, "INSERT INTO users VALUES ('bob@x.org', 'Rome')");
            Invocation.eventually(() -> assertThat(stored("users", "city")).containsExactly("Lima", "Rome"));
            run.stop().exits(0);
        }
        update("--full-refresh", "users").exits(0);
        silt("verify").exits(0);
        silt("teardown").exits(0);
    }

    @Test
    void tombstonesGoAndAChangeOfKeyStays() throws IOException {
        defineOffline("""
                sources: {shop: {kafka: {topic: shop, format: debezium-json}}}
                replicate: {shop: {tables: {a.users: {keys: name}, a.pets: {}}}}
                """);
        String change = """
                {"op": "%s", "before": %s, "after": %s, "source": {"connector": "mysql", "db": "a", \
                "table": "%s", "file": "log.1", "pos": %d, "ts_ms": 1000}}""";
        String key = "{\"id\": %d}";
        String zelda = "{\"id\": 1, \"name\": \"zelda\"}";
        String yuri = "{\"id\": 2, \"name\": \"yuri\"}";
        String ann = "{\"id\": 2, \"name\": \"ann\"}";
        try (Invocation run = silt("run");
                var producer = new KafkaProducer<>(
                        Map.<String, Object>of("bootstrap.servers", run.wordAfter("listens on")),
                        new StringSerializer(),
                        new StringSerializer())) {
            List.<ProducerRecord<String, String>>of(
                            new ProducerRecord<>(
                                    "shop", key.formatted(1), change.formatted("c", null, zelda, "users", 1)),
                            new ProducerRecord<>(
                                    "shop", key.formatted(2), change.formatted("c", null, yuri, "users", 2)),
                            new ProducerRecord<>(
                                    "shop", key.formatted(2), change.formatted("c", null, yuri, "pets", 3)),
                            new ProducerRecord<>(
                                    "shop", key.formatted(1), change.formatted("d", zelda, null, "users", 4)),
                            new ProducerRecord<>("shop", key.formatted(1), null),
                            new ProducerRecord<>(
                                    "shop", key.formatted(2), change.formatted("u", yuri, ann, "users", 5)))
                    .forEach(message -> assertThat(producer.send(message)).succeedsWithin(Invocation.PATIENCE));
            Invocation.eventually(() -> assertThat(stored("users", "name")).containsExactly("ann"));
            awaitStatus("pets", "rows", 1);
        }
        assertThat(erase("users", "name IN ('zelda', 'yuri')"))
                .contains("let go of 4 messages.", "in 1 message with rows that are not erased from users");
        assertThat(filesWith(SECRET)).isEmpty();
        update("--full-refresh-all").exits(0);
        assertThat(stored("users", "name")).containsExactly("ann");
        assertThat(stored("pets", "name")).containsExactly("yuri");
    }

    private static void produce(KafkaProducer<String, String> producer, String... rows) {
        producer.beginTransaction();
        Stream.of(rows)
                .map(row -> producer.send(new ProducerRecord<>("people", json(row))))
                .toList()
                .forEach(sent -> assertThat(sent).succeedsWithin(Invocation.PATIENCE));
    }
}
