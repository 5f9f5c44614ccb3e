package dev.silt.capture.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.database.Bookmark;
import dev.silt.capture.database.LogMark;
import dev.silt.capture.database.LogRecords;
import dev.silt.capture.database.Snapshot;
import dev.silt.capture.postgres.session.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class LogTests {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, note text)";

    @Test
    void sendsAnInterruptedTransactionAgainWholeAndNoEarlierOne() throws SQLException {
        try (Probe probe = new Probe(TABLE)) {
            assertThat(probe.database.check()).isEmpty();
            Bookmark start = probe.begin();
            LogRecords records = probe.database.records();
            probe.execute(
                    "INSERT INTO t VALUES (0)",
                    "SELECT pg_logical_emit_message(false, 'other', 'x')",
                    "COPY t (id) FROM PROGRAM 'seq 1 500'",
                    "TRUNCATE t");
            probe.stream(start);
            List<SourceRecord> first = probe.changes();
            assertThat(first).hasSize(502);
            assertThat(first.stream().map(records::pointOf).distinct()).hasSize(3);
            assertThat(((Struct) first.get(501).value()).get("op")).isEqualTo("t");

            Bookmark middle = new Bookmark(start.server(), records.resumeOffset(first.get(250)));
            probe.stop();
            assertThat(probe.database.gapAt(middle)).isEmpty();
            probe.stream(middle);
            List<SourceRecord> again = probe.changes();
            assertThat(again.stream().map(records::pointOf).toList())
                    .isEqualTo(first.stream().skip(1).map(records::pointOf).toList());
            assertThat(again.stream().map(SourceRecord::key).toList())
                    .isEqualTo(first.stream().skip(1).map(SourceRecord::key).toList());
        }
    }

    @Test
    void aSnapshotHoldsExactlyTheTransactionsThatItsMarkCovers() throws Exception {
        ExecutorService writers = Executors.newCachedThreadPool();
        try (Probe probe = new Probe(TABLE, "CREATE SEQUENCE ids")) {
            probe.stream(probe.begin());
            AtomicBoolean writing = new AtomicBoolean(true);
            List<Future<?>> work = new ArrayList<>();
            for (int writer = 0; writer < 4; writer++) {
                work.add(writers.submit(() -> {
                    try (Connection connection = probe.connect()) {
                        while (writing.get()) {
                            Sql.execute(
                                    connection,
                                    "INSERT INTO t VALUES (nextval('ids')); SELECT pg_sleep(random() / 50)");
                        }
                    }
                    return null;
                }));
            }
            Map<LogMark, List<Object>> snapshots = new HashMap<>();
            for (int round = 0; round < 4; round++) {
                try (Snapshot snapshot = probe.database.snapshot(probe.database.tables())) {
                    snapshots.put(
                            snapshot.mark(),
                            probe.rows(snapshot, probe.table("t")).stream()
                                    .map(row -> row.get(0))
                                    .toList());
                }
            }
            writing.set(false);
            for (Future<?> writer : work) {
                writer.get();
            }
            List<SourceRecord> changes = probe.changes();
            assertThat(changes).isNotEmpty();
            snapshots.forEach((mark, ids) -> assertThat(changes.stream()
                            .filter(change ->
                                    mark.covers(probe.database.records().pointOf(change)))
                            .map(change -> Probe.part(change, "after").get("id")))
                    .containsExactlyInAnyOrderElementsOf(ids));
        } finally {
            writers.shutdownNow();
        }
    }
}
