package dev.silt.ingest.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.change.Cursor;
import dev.silt.core.error.UserError;
import dev.silt.ingest.RecordingSink;
import dev.silt.spec.model.Format;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.NamePattern;
import dev.silt.spec.model.StartFrom;
import dev.silt.spec.model.TableChoice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiscoveryTest {
    private static TestBroker broker;
    private static KafkaCluster cluster;

    private final Map<String, RecordingSink> sinks = new ConcurrentHashMap<>();
    private final List<FoundTable> found = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<Void>> flows = new CopyOnWriteArrayList<>();
    private Path cache;

    @BeforeAll
    static void start(@TempDir Path folder) {
        broker = new TestBroker(folder, Map.of(), Map.of());
        cluster = TestBroker.connect(broker.address(), Map.of());
    }

    @AfterAll
    static void stop() {
        cluster.close();
        broker.close();
    }

    @BeforeEach
    void placeCache(@TempDir Path folder) {
        cache = folder.resolve("state/tables.json");
    }

    @Test
    void twoHundredTablesOfOneTopicAreEachReadWhole() throws Exception {
        broker.create("wide", 2);
        try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            for (int id = 0; id < 6000; id++) {
                producer.send(insert("wide", id % 7 % 2, "t" + id / 30, id));
            }
        }
        replicateOnce(source("wide", TableChoice.ALL));

        assertThat(found).hasSize(200).allMatch(table -> table.keyColumns().equals(List.of("id")));
        for (int table = 0; table < 200; table++) {
            assertThat(rows("t" + table))
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(table * 30, table * 30 + 30)
                            .mapToObj(id -> "{id=" + id + "}")
                            .toList());
        }
    }

    @Test
    void aFlowFollowsOnlyTheTopicsOfItsTableAndACacheSparesTheSearch() throws Exception {
        KafkaSource source = source("db\\..*", new TableChoice(List.of(), List.of(new NamePattern("secret"))));
        for (String table : List.of("a", "b", "secret")) {
            broker.create("db." + table, 1);
            send(insert("db." + table, 0, table, 1));
        }
        replicateOnce(source);
        assertThat(names()).containsExactlyInAnyOrder("a", "b");
        assertThat(sinks.get("a").committed()).map(Cursor::topic).containsExactly("db.a");

        // Only the cache can tell of b now, and a turns up in a second topic.
        broker.expire("db.b", 1);
        send(insert("db.secret", 0, "a", 2));
        replicateOnce(source);
        assertThat(names()).containsExactlyInAnyOrder("a", "b");
        assertThat(rows("a")).containsExactly("{id=2}");

        Files.writeString(cache, "{\"tables\": [");
        send(insert("db.b", 0, "b", 3));
        replicateOnce(source);
        assertThat(rows("b")).containsExactly("{id=3}");
        assertThat(rows("a")).isEmpty();
    }

    @Test
    void aTableThatWasToldBeforeACrashIsToldAgainAndAGapOnlyRestartsTheSearch() throws Exception {
        KafkaSource source = source("again", TableChoice.ALL);
        broker.create("again", 1);
        send(insert("again", 0, "a", 1), insert("again", 0, "b", 2));
        replicateOnce(source);

        sinks.clear();
        replicateOnce(source);
        assertThat(rows("b")).containsExactly("{id=2}");

        broker.recreate("again");
        send(insert("again", 0, "c", 3));
        replicateOnce(source);
        assertThat(rows("c")).containsExactly("{id=3}");
        assertThat(sinks.get("a").failure()).contains("re-created");
    }

    @Test
    void aLateTableNeedsNothingBeforeItsFirstRowExceptWhatMayBeItsOwn() throws Exception {
        KafkaSource source = source("live", TableChoice.ALL);
        broker.create("live", 1);
        send(insert("live", 0, "a", 1));
        CompletableFuture<Void> search;
        try (SourceReader reader = cluster.reader(SourceReader.Mode.CONTINUOUS)) {
            search = replicate(reader, source);
            TestBroker.await(() -> rows("a").size() == 1);

            broker.expire("live", 1);
            send(insert("live", 0, "a", 2), new ProducerRecord<>("live", "junk"), insert("live", 0, "b", 3));
            TestBroker.await(() -> rows("b").size() == 1);
            assertThat(sinks.get("b").reasons()).hasSize(1);
            assertThat(search).isNotDone();
        }
        assertThat(search).isCompleted();
    }

    @Test
    void aBadRecordThatNoTableReadsIsReportedOnEveryRun() throws Exception {
        broker.create("junk", 1);
        send(new ProducerRecord<>("junk", "{}"));

        for (int run = 0; run < 2; run++) {
            assertThatThrownBy(() -> replicateOnce(source("junk", TableChoice.ALL)))
                    .hasCauseInstanceOf(UserError.class)
                    .hasMessageContaining("topic junk, partition 0, offset 0");
        }
    }

    private void replicateOnce(KafkaSource source) {
        found.clear();
        sinks.replaceAll((table, sink) -> sink.restarted());
        try (SourceReader reader = cluster.reader(SourceReader.Mode.ONCE)) {
            CompletableFuture<Void> search = replicate(reader, source);
            TestBroker.await(() -> search.isDone() && flows.stream().allMatch(CompletableFuture::isDone));
            search.join();
        }
    }

    private CompletableFuture<Void> replicate(SourceReader reader, KafkaSource source) {
        CompletableFuture<Void> search = reader.discover(source, cache, table -> {
            found.add(table);
            RecordingSink sink = sinks.computeIfAbsent(table.name().table(), name -> new RecordingSink());
            flows.add(reader.subscribe(source.narrowedTo(table.name()), new StartFrom.Beginning(), sink));
        });
        reader.start();
        return search;
    }

    private List<String> names() {
        return found.stream().map(table -> table.name().table()).toList();
    }

    private List<String> rows(String table) {
        RecordingSink sink = sinks.getOrDefault(table, new RecordingSink());
        assertThat(sink.failure()).isEmpty();
        return sink.rows();
    }

    private static KafkaSource source(String pattern, TableChoice tables) {
        return new KafkaSource(
                "s", List.of(), Pattern.compile(pattern), Format.DEBEZIUM_JSON, null, null, tables, null);
    }

    private static ProducerRecord<String, String> insert(String topic, int partition, String table, int id) {
        String row = "{\"id\":" + id + "}";
        return new ProducerRecord<>(
                topic,
                partition,
                row,
                "{\"op\":\"c\",\"after\":%s,\"source\":{\"db\":\"d\",\"table\":\"%s\"}}".formatted(row, table));
    }

    @SafeVarargs
    private static void send(ProducerRecord<String, String>... messages) {
        try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            for (ProducerRecord<String, String> message : messages) {
                producer.send(message);
            }
        }
    }
}
