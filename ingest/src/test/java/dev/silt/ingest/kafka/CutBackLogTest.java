package dev.silt.ingest.kafka;

import static dev.silt.ingest.kafka.TestBroker.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.change.Cursor;
import dev.silt.core.json.VersionedJson;
import dev.silt.ingest.RecordingSink;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.StartFrom;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that returns with a shorter log, in a new epoch, is what an unclean leader election leaves. */
class CutBackLogTest {
    private static final StartFrom BEGINNING = new StartFrom.Beginning();

    @Test
    void stopsExactlyTheFlowsThatReadWhatIsGone(@TempDir Path folder) throws Exception {
        Path partition = folder.resolve("logs/cut-0");
        Path segment = partition.resolve("0".repeat(20) + ".log");
        KafkaSource source;
        Cursor kept;
        Cursor gone;
        long keptBytes;
        try (TestBroker broker = new TestBroker(folder, Map.of(), Map.of());
                KafkaCluster cluster = TestBroker.connect(broker.address(), Map.of())) {
            source = broker.create("cut", 1);
            broker.send("cut", 0, 0, 5);
            kept = read(cluster, source, new RecordingSink());
            keptBytes = Files.size(segment);
            broker.send("cut", 0, 5, 10);
            gone = read(cluster, source, new RecordingSink());
        }
        try (FileChannel log = FileChannel.open(segment, StandardOpenOption.WRITE);
                Stream<Path> files = Files.list(partition)) {
            log.truncate(keptBytes);
            for (Path file : files.filter(file -> file.toString().matches(".*(index|snapshot)"))
                    .toList()) {
                Files.delete(file);
            }
        }

        try (TestBroker broker = new TestBroker(folder, Map.of(), Map.of());
                KafkaCluster cluster = TestBroker.connect(broker.address(), Map.of())) {
            broker.send("cut", 0, 100, 105);
            Cursor refilled = read(cluster, source, new RecordingSink());
            assertThat(refilled.nextOffset()).isEqualTo(gone.nextOffset());
            assertThat(Stream.of(kept, gone, refilled))
                    .map(cursor -> cluster.holds(source, List.of(cursor)))
                    .containsExactly(true, false, true);
            assertThat(Stream.of(4, 5, 10))
                    .map(offset -> cluster.isPastGap(source, gone, offset))
                    .containsExactly(false, true, false);
            RecordingSink level = new RecordingSink().at(refilled);
            RecordingSink joining = new RecordingSink().at(gone);
            try (SourceReader reader = cluster.reader(SourceReader.Mode.CONTINUOUS)) {
                reader.subscribe(source, BEGINNING, level);
                reader.subscribe(source, BEGINNING, joining);
                reader.start();
                await(() -> !joining.isOpen());
                RecordingSink future = new RecordingSink().at(refilled.movedTo(10, "", 99));
                RecordingSink later = new RecordingSink().at(gone);
                Stream.of(future, later).forEach(sink -> reader.subscribe(source, BEGINNING, sink));
                await(() -> !future.isOpen() && !later.isOpen());
                broker.send("cut", 0, 105, 108);
                await(() -> level.changes().size() == 3);
                Stream.of(joining, future, later).forEach(CutBackLogTest::assertStopped);
            }

            RecordingSink behind = new RecordingSink().at(kept);
            RecordingSink ahead = new RecordingSink().at(gone);
            RecordingSink ofAnotherLeader = new RecordingSink().at(refilled.movedTo(3, "", refilled.leaderEpoch()));
            RecordingSink withoutEpoch = new RecordingSink().at(stored(kept.movedTo(1, "", null)));
            try (SourceReader reader = cluster.reader(SourceReader.Mode.ONCE)) {
                var done = Stream.of(behind, ahead, ofAnotherLeader, withoutEpoch)
                        .map(sink -> reader.subscribe(source, BEGINNING, sink))
                        .toList();
                reader.start();
                await(() -> done.stream().allMatch(Future::isDone));
            }
            Stream.of(ahead, ofAnotherLeader).forEach(CutBackLogTest::assertStopped);
            assertThat(behind.changes()).hasSize(8);
            assertThat(withoutEpoch.changes()).hasSize(12);
            assertThat(withoutEpoch.committed()).isEqualTo(level.committed());
            assertThat(VersionedJson.print(kept.movedTo(1, "", null))).doesNotContain("leaderEpoch");
        }
    }

    private static void assertStopped(RecordingSink sink) {
        assertThat(sink.failure()).contains("topic cut, partition 0 was cut back", "--full-refresh");
        assertThat(sink.changes()).isEmpty();
    }

    private static Cursor read(KafkaCluster cluster, KafkaSource source, RecordingSink sink) {
        return stored(TestBroker.readOnce(cluster, source, BEGINNING, sink)
                .committed()
                .get(0));
    }

    private static Cursor stored(Cursor cursor) {
        return VersionedJson.parse(VersionedJson.print(cursor), "The cursor", Cursor.class);
    }
}
