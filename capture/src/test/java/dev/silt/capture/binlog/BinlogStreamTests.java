package dev.silt.capture.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.binlog.server.Position;
import dev.silt.capture.database.LogPoint;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions, their offsets, and the changes that the log does not show as rows. */
class BinlogStreamTests {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v INT)";

    private final Probe probe = new Probe();

    @AfterEach
    void close() {
        probe.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTransactionIsSentAgainWholeAndNoEarlierOneIs(boolean compressed) throws SQLException {
        probe.begin(TABLE);
        probe.execute(
                compressed && !Probe.MARIADB ? "SET binlog_transaction_compression = ON" : "DO 0",
                "INSERT INTO t VALUES (1, 1)",
                "BEGIN",
                "INSERT INTO t VALUES (2, 2), (3, 3)",
                "UPDATE t SET v = 4 WHERE id = 2",
                "COMMIT",
                "FLUSH BINARY LOGS",
                "TRUNCATE t");
        List<String> all = probe.changes();
        assertThat(all).containsExactly("c t [1, 1]", "c t [2, 2]", "c t [3, 3]", "u t [2, 4]", "t t");
        List<SourceRecord> first = probe.rowChanges();
        List<LogPoint> points =
                first.stream().map(probe.database().records()::pointOf).toList();
        assertThat(points.stream().distinct()).containsExactly(points.get(0), points.get(1), points.get(4));

        probe.rewindTo(first.get(2));
        assertThat(probe.changes()).isEqualTo(all.subList(1, 5));
        assertThat(probe.rowChanges().stream().skip(5).map(probe.database().records()::pointOf))
                .isEqualTo(points.subList(1, 5));
        assertThat(probe.behind()).isEmpty();
    }

    @Test
    void filesAreOrderedByNumber() {
        assertThat(new Position("b.999999", 1000).isBefore(new Position("b.1000000", 4)))
                .isTrue();
        assertThat(new Position("b.000002", 1000).isBefore(new Position("b.000002", 999)))
                .isFalse();
    }

    @Test
    void keysChangeByTheirBytesWhateverTheCollation() throws SQLException {
        probe.begin(
                "CREATE TABLE t (id VARCHAR(5) COLLATE utf8mb4_general_ci NOT NULL UNIQUE, v INT)",
                "CREATE TABLE b (id BINARY(2) PRIMARY KEY, v INT)",
                "INSERT INTO t VALUES ('a', 1)",
                "INSERT INTO b VALUES (x'0100', 1)");
        probe.execute("UPDATE t SET id = 'A'", "UPDATE b SET v = 2");
        assertThat(probe.changes()).containsExactly("d t [a, 1]", "c t [A, 1]", "u b [[1, 0], 2]");
    }

    @Test
    void rowsThatComeOrGoWithoutEventsNameTheirTable() throws SQLException {
        probe.begin(
                TABLE + " PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (5), PARTITION b VALUES LESS THAN (9))",
                "CREATE TABLE u (id INT PRIMARY KEY, v INT)");
        assertThat(probe.slowly("ALTER TABLE t TRUNCATE PARTITION a")).containsExactly("rewritten t");
        assertThat(probe.slowly("ALTER TABLE t EXCHANGE PARTITION a WITH TABLE u"))
                .containsExactly("rewritten t", "rewritten u");
        assertThat(probe.slowly("ALTER TABLE t DROP PARTITION a")).containsExactly("rewritten t");
        assertThat(probe.slowly("DROP TABLE u", "CREATE TABLE u AS SELECT 7 AS n"))
                .containsExactly("rewritten u", "rewritten u", "c u [7]");
        assertThat(probe.slowly(
                        "CREATE TABLE IF NOT EXISTS u (m TEXT)", "ALTER TABLE t ADD INDEX (v)", "OPTIMIZE TABLE u"))
                .isEmpty();
        assertThat(probe.slowly("DROP DATABASE " + probe.address.database()))
                .containsExactly("rewritten t", "rewritten u");
    }

    @Test
    void aSessionThatLogsLessThanWholeRowsNamesItsTable() throws SQLException {
        probe.begin(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, j JSON)",
                "INSERT INTO t VALUES (1, 1, '[1, \"a long enough text\"]')");
        probe.execute("SET binlog_format = STATEMENT", "UPDATE t SET v = 2");
        probe.execute("SET binlog_row_image = MINIMAL", "UPDATE t SET v = 3");
        probe.execute(
                Probe.MARIADB
                        ? "SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10"
                        : "SET binlog_row_value_options = PARTIAL_JSON",
                "UPDATE t SET j = JSON_SET(j, '$[0]', 2)",
                Probe.MARIADB ? "SET GLOBAL log_bin_compress = OFF" : "DO 0");
        probe.execute("UPDATE t SET j = NULL");
        assertThat(probe.changes()).containsExactly("rewritten t", "rewritten t", "rewritten t", "u t [1, 3, null]");
    }

    @Test
    void anXaTransactionNeedsASnapshotOnlyIfItIsRolledBackOrSpansOne() throws SQLException {
        probe.begin(TABLE, "CREATE TABLE u (id INT)");
        probe.execute("XA START 'a'", "INSERT INTO t VALUES (1, 1)", "XA END 'a'", "XA PREPARE 'a'", "XA COMMIT 'a'");
        probe.execute("XA START 'b'", "INSERT INTO t VALUES (2, 2)", "XA END 'b'", "XA COMMIT 'b' ONE PHASE");
        assertThat(probe.changes()).containsExactly("c t [1, 1]", "c t [2, 2]");

        probe.execute("XA START 'c'", "INSERT INTO t VALUES (3, 3)", "XA END 'c'", "XA PREPARE 'c'", "XA ROLLBACK 'c'");
        assertThat(probe.changes()).containsExactly("c t [3, 3]", "rewritten t");

        try (Connection connection = probe.server.connect(probe.address);
                Statement statement = connection.createStatement()) {
            for (String sql : List.of("XA START 'd'", "INSERT INTO t VALUES (4, 4)", "XA END 'd'", "XA PREPARE 'd'")) {
                statement.execute(sql);
            }
            probe.snapshot("u");
            statement.execute("XA COMMIT 'd'");
        }
        assertThat(probe.changes()).containsExactly("c t [4, 4]", "rewritten t");
    }
}
