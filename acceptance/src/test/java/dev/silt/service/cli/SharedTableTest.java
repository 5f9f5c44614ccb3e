package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.silt.apply.store.Sharing;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Replicas that share the keys of one table. */
class SharedTableTest extends ClusterWorkspace {
    private static final int KEYS = 30;

    private Admin admin;
    private int round;

    @BeforeEach
    void connect() {
        admin = Admin.create(Map.of("bootstrap.servers", broker.address()));
    }

    @AfterEach
    void disconnect() {
        admin.close();
    }

    @Test
    void writersOutliveChangesOfReplicasOfPartitionsAndOfTheirOwnNumber() throws Exception {
        defineWriters(4, "scd_type: 2, on_bad_record: quarantine");
        send("not json");
        try (Invocation first = replica("first", "apply")) {
            try (Invocation second = replica("second", "apply")) {
                sendRoundAndAwait();
                Invocation.eventually(() -> assertThat(second.err()).contains("takes a"));
                sendRoundAndAwait();

                admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(3)))
                        .all()
                        .get();
                sendRoundAndAwait();

                admin.deleteTopics(List.of(sharing().route().topic())).all().get();
                sendRoundAndAwait();
                assertThat(second.stop().exits(0).err()).doesNotContain("failed");
            }
            sendRoundAndAwait();
            assertThat(first.stop().exits(0).err()).doesNotContain("failed");
        }

        defineWriters(2, "scd_type: 2, on_bad_record: quarantine");
        try (Invocation next = replica("first", "apply")) {
            sendRoundAndAwait();
            assertThat(sharing().writers()).isEqualTo(2);
            Invocation.eventually(() -> assertThat(admin.listTopics().names().get())
                    .filteredOn(name -> name.startsWith(topic + ".route."))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith(sharing().route().topic())));
            awaitStatus("a", "lag", 0);
            next.stop().exits(0);
        }

        sendRound();
        update().exits(0);
        assertThat(stored("a", "id", "ts")).isEqualTo(expected());
        assertThat(stored("a_quarantine", "offset")).containsExactly("0");
        assertThat(Sharing.inForce(snapshot())).isEmpty();
    }

    @Test
    void aSourceThatHasLostChangesStopsTheTableWithItsRemedy() throws Exception {
        defineWriters(2, "scd_type: 2");
        try (Invocation replica = replica("one", "apply")) {
            sendRoundAndAwait();
            awaitStatus("a", "lag", 0);
            replica.stop().exits(0);
        }
        sendRound();
        broker.expireBefore(topic, KEYS + 5);

        try (Invocation replica = replica("one", "apply")) {
            Invocation.eventually(
                    () -> assertThat(replica.err()).contains("have expired or were deleted", "--full-refresh"));
        }
        assertThat(stored("a", "id")).hasSize(KEYS);
    }

    @Test
    void aSecondTableInTheTopicStopsAllWritersAfterWhatCameBefore() throws Exception {
        defineCluster("  log: {kafka: {topic: " + topic
                + ", format: debezium-json}}\ntables: {a: {apply_changes: {from: log, keys: id, writers: 3}}}");
        send(IntStream.range(0, 12)
                .mapToObj(id -> """
                        {"op":"c","after":{"id":%d},"source":{"connector":"postgresql","schema":"s","table":"%s","lsn":%d,"ts_ms":1}}""".formatted(id, id == 10 ? "other" : "one", id + 1))
                .toArray(String[]::new));

        try (Invocation replica = replica("one", "apply")) {
            Invocation.eventually(() -> assertThat(replica.err()).contains("carries more than one table"));
        }
        assertThat(stored("a", "id"))
                .isSubsetOf(IntStream.range(0, 10).mapToObj(String::valueOf).toList())
                .isNotEmpty();
    }

    private void defineWriters(int writers, String options) throws IOException {
        defineCluster("tables: {a: {apply_changes: $CITIES, writers: " + writers + ", " + options + "}}}");
    }

    private Snapshot snapshot() {
        return DeltaLog.latest(TableFolder.local(folder.resolve("lake/a"))).orElseThrow();
    }

    private Sharing sharing() {
        return await().atMost(Invocation.PATIENCE)
                .until(() -> Sharing.inForce(snapshot()), Optional::isPresent)
                .orElseThrow();
    }

    /** A message's key has nothing to do with its row's. */
    private void sendRound() {
        round++;
        send(IntStream.range(0, KEYS)
                .mapToObj(id -> (id + round) + "^" + city(id, "City " + round, round))
                .toArray(String[]::new));
    }

    private void sendRoundAndAwait() {
        sendRound();
        Invocation.eventually(() -> assertThat(stored("a", "id", "ts")).isEqualTo(expected()));
    }

    private List<String> expected() {
        return IntStream.range(0, KEYS * round)
                .mapToObj(i -> i % KEYS + " " + (i / KEYS + 1))
                .sorted()
                .toList();
    }
}
