package dev.silt.capture.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.database.Bookmark;
import dev.silt.capture.database.LogRecords;
import dev.silt.capture.database.Snapshot;
import dev.silt.capture.database.SourceTable;
import dev.silt.capture.database.TableRows;
import dev.silt.capture.postgres.session.Sql;
import dev.silt.core.change.TableName;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** The rows that the connector sends, beyond their types. */
class RowTests {
    private static final String NOISE = "(SELECT string_agg(md5(i::text), '') FROM generate_series(1, 400) i)";

    private static List<Object> values(Struct row) {
        return row.schema().fields().stream().map(row::get).toList();
    }

    @Test
    void aToastedValueOfAnyTypeIsUnsentUnlessTheOldRowHasIt() throws SQLException {
        String series = "ARRAY(SELECT %s FROM generate_series(1, 20000) i)";
        Map<String, String> large = Map.of(
                "text",
                NOISE,
                "bytea",
                NOISE,
                "jsonb",
                "to_json(" + NOISE + ")",
                "hstore",
                "hstore('a', " + NOISE + ")",
                "numeric",
                "repeat('7', 100000)",
                "bool[]",
                series.formatted("i % 2"),
                "numeric(9, 2)[]",
                series.formatted("i"),
                "float8[]",
                series.formatted("i"),
                "timestamptz[]",
                series.formatted("now()"));
        try (Probe probe = new Probe(
                "CREATE EXTENSION hstore",
                "CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL)",
                "INSERT INTO t VALUES (1, 0)")) {
            for (Map.Entry<String, String> column : large.entrySet()) {
                String name = Sql.quote(column.getKey());
                probe.execute(
                        "ALTER TABLE t ADD %1$s %2$s, ALTER %1$s SET STORAGE EXTERNAL".formatted(name, column.getKey()),
                        "UPDATE t SET %s = (%s)::%s".formatted(name, column.getValue(), column.getKey()));
            }
            probe.stream(probe.begin());
            probe.execute(
                    "UPDATE t SET n = 1",
                    "UPDATE t SET id = 2",
                    "ALTER TABLE t REPLICA IDENTITY FULL",
                    "UPDATE t SET n = 2",
                    "INSERT INTO t (id, n, text) VALUES (3, 0, '__debezium_unavailable_value')");
            List<SourceRecord> changes = probe.changes();
            LogRecords records = probe.database.records();
            assertThat(changes.stream().map(change -> ((Struct) change.value()).get("op")))
                    .containsExactly("u", "d", "c", "u", "c");
            for (int partial : List.of(0, 2)) {
                assertThat(values(Probe.part(changes.get(partial), "after")).stream()
                                .skip(2))
                        .hasSize(large.size())
                        .allMatch(records::isUnsent);
            }
            assertThat(values(Probe.part(changes.get(1), "before"))).startsWith(1, null, null);
            assertThat(values(Probe.part(changes.get(3), "after")))
                    .doesNotContainNull()
                    .noneMatch(records::isUnsent);
            assertThat(records.isUnsent(Probe.part(changes.get(4), "after").get("text")))
                    .isFalse();
        }
    }

    @Test
    void aToastedKeyIsAlwaysThere() throws SQLException {
        try (Probe probe = new Probe(
                "CREATE TABLE t (id text PRIMARY KEY, n int)", "INSERT INTO t VALUES (left(" + NOISE + ", 2500), 0)")) {
            probe.stream(probe.begin());
            probe.execute("UPDATE t SET n = 1");
            assertThat(probe.changes())
                    .singleElement()
                    .satisfies(update ->
                            assertThat(((Struct) update.key()).getString("id")).hasSize(2500));
        }
    }

    @Test
    void aChangeIsReadByTheTypesThatItsTableHadThen() throws SQLException {
        try (Probe probe = new Probe("CREATE TABLE t (id int PRIMARY KEY, v text)")) {
            Bookmark start = probe.begin();
            probe.execute(
                    "CREATE TYPE mood AS ENUM ('ok')",
                    "CREATE DOMAIN count AS int",
                    "ALTER TABLE t ADD m mood[], ADD c count",
                    "INSERT INTO t VALUES (1, 'abc', '{ok}', 4)",
                    "DROP TYPE mood CASCADE",
                    "DROP DOMAIN count CASCADE",
                    "ALTER TABLE t ALTER v TYPE int USING 0",
                    "ALTER TABLE t ADD \"V\" int",
                    "INSERT INTO t VALUES (2, 5, 6)");
            probe.stream(start);
            assertThat(probe.changes().stream().map(change -> values(Probe.part(change, "after"))))
                    .containsExactly(List.of(1, "abc", List.of("ok"), 4), List.of(2, 5, 6));

            probe.execute(
                    "CREATE DOMAIN cost AS numeric(4, 1)",
                    "ALTER TABLE t ADD costs cost[]",
                    "INSERT INTO t VALUES (3, 0, 0, '{2}')",
                    "DROP TABLE t");
            assertThat(probe.changes()).singleElement().satisfies(change -> {
                assertThat(Probe.part(change, "after").get("costs")).isEqualTo(List.of(new BigDecimal("2.0")));
                assertThat(values((Struct) change.key())).containsExactly(3);
            });
        }
    }

    @Test
    void awkwardNamesKeysAndKindsOfTableAreTheSameInSnapshotAndStream() throws SQLException {
        List<TableName> awkward = List.of(
                new TableName("a.b", "c"),
                new TableName("a", "b.c"),
                new TableName("Ü 表", "\"it''s\" ``?{fn x}%s\\"),
                new TableName("public", "spatial_ref_sys"));
        try (Probe probe = new Probe(
                "CREATE TABLE keyless (id int)",
                "ALTER TABLE keyless REPLICA IDENTITY FULL",
                "CREATE TABLE indexed (id int NOT NULL CONSTRAINT by_id UNIQUE)",
                "ALTER TABLE indexed REPLICA IDENTITY USING INDEX by_id",
                "CREATE TABLE computed (twice int GENERATED ALWAYS AS (id * 2) STORED, id int PRIMARY KEY)",
                "CREATE TABLE parent (id int PRIMARY KEY)",
                "CREATE TABLE child (PRIMARY KEY (id)) INHERITS (parent)",
                "CREATE TABLE split (id int PRIMARY KEY, n int DEFAULT 9) PARTITION BY RANGE (id)",
                "CREATE TABLE split_all (n int, id int NOT NULL)",
                "ALTER TABLE split ATTACH PARTITION split_all DEFAULT")) {
            for (TableName name : awkward) {
                probe.execute(
                        "CREATE SCHEMA IF NOT EXISTS " + Sql.quote(name.schema()),
                        "CREATE TABLE " + Sql.quote(name)
                                + " (id int, \"A \"\"b\"\".?\" text DEFAULT '', PRIMARY KEY (\"A \"\"b\"\".?\", id))");
            }
            probe.stream(probe.begin());
            List<SourceTable> tables = probe.database.tables();
            assertThat(tables).hasSize(awkward.size() + 6);
            for (SourceTable table : tables) {
                probe.execute("INSERT INTO " + Sql.quote(table.name()) + " (id) VALUES (1)");
            }
            List<SourceRecord> changes = probe.changes();
            assertThat(changes).hasSameSizeAs(tables);
            try (Snapshot snapshot = probe.database.snapshot(tables)) {
                for (SourceTable table : tables) {
                    SourceRecord change = changes.get(tables.indexOf(table));
                    Struct source = Probe.part(change, "source");
                    Struct row = Probe.part(change, "after");
                    assertThat(new TableName(source.getString("schema"), source.getString("table")))
                            .isEqualTo(table.name());
                    assertThat(probe.rows(snapshot, table))
                            .as("%s", table.name())
                            .containsExactly(values(row));
                    assertThat(
                                    change.key() == null
                                            ? List.of()
                                            : change.keySchema().fields().stream()
                                                    .map(field -> field.name())
                                                    .toList())
                            .isEqualTo(table.keyColumns());
                    try (TableRows rows = snapshot.read(table)) {
                        assertThat(rows.schema()).isEqualTo(row.schema());
                        assertThat(rows.source().schema()).isEqualTo(source.schema());
                    }
                }
            }
            assertThat(probe.table("computed").warnings())
                    .singleElement()
                    .asString()
                    .contains("generated", "twice");
            assertThat(probe.table("keyless").keyColumns()).isEmpty();
            assertThat(probe.table("indexed").keyColumns()).containsExactly("id");
        }
    }
}
