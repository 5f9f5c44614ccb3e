package dev.silt.capture.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.spec.model.Connector;
import java.sql.SQLException;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows are read by the definition that their table had then, however far the stream is behind. */
class BinlogDefinitionTests {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(5)) CHARSET latin1";
    private static final String[] MIGRATION = {
        "INSERT INTO t VALUES (1, 'é')",
        "ALTER TABLE t ADD e ENUM('x', 'it''s') AFTER id",
        "INSERT INTO t VALUES (2, 'it''s', 'é')",
        "ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4",
        "INSERT INTO t VALUES (3, 'x', 'é')",
        "/* widen */ ALTER TABLE `t` MODIFY id BIGINT, DROP e, ADD n TINYINT UNSIGNED",
        "INSERT INTO t VALUES (4, 'é', 255)"
    };

    private final Probe probe = new Probe();

    @AfterEach
    void close() {
        probe.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMigrationNeedsNoSnapshot(boolean behind) throws SQLException {
        probe.begin(TABLE);
        List<String> changes = behind ? probe.behind(MIGRATION) : probe.slowly(MIGRATION);
        assertThat(changes).containsExactly("c t [1, é]", "c t [2, it's, é]", "c t [3, x, é]", "c t [4, é, 255]");

        probe.rewindTo(probe.rowChanges().get(1));
        assertThat(probe.changes()).isEqualTo(changes.subList(1, 4));
    }

    @Test
    void anAlterThatChangesValuesNamesItsTable() throws SQLException {
        probe.begin("CREATE TABLE t (id INT PRIMARY KEY, d DECIMAL(9, 3), at DATETIME(6), a INT, b INT)");
        assertThat(probe.slowly("ALTER TABLE t MODIFY d DECIMAL(12, 4)")).isEmpty();
        for (String change : List.of(
                "MODIFY d DECIMAL(12, 1)",
                "MODIFY at DATETIME",
                "CHANGE a b INT, CHANGE b a INT",
                "DROP a, ADD a INT")) {
            assertThat(probe.slowly("ALTER TABLE t " + change)).as(change).containsExactly("rewritten t");
        }
    }

    @Test
    void aSwapByRenameIsFollowedOnceAlsoWhenItIsSentAgain() throws SQLException {
        probe.use(probe.address, "t");
        probe.begin(TABLE, "CREATE TABLE _t_gho (n BIGINT, id INT PRIMARY KEY)");
        probe.execute("INSERT INTO t VALUES (1, 'a')", "INSERT INTO _t_gho VALUES (5, 1)");
        probe.execute("RENAME /* gh-ost */ TABLE t TO _t_del, _t_gho TO t", "UPDATE t SET n = 6");
        assertThat(probe.changes()).containsExactly("c t [1, a]", "rewritten t", "u t [6, 1]");

        SourceRecord swap = probe.records.stream()
                .filter(record ->
                        !probe.database().records().rewrittenBy(record).isEmpty())
                .findFirst()
                .orElseThrow();
        probe.rewindTo(swap);
        assertThat(probe.changes()).containsExactly("rewritten t", "u t [6, 1]");
    }

    @Test
    void rowsBetweenStatementsThatTheParserCannotFollowAreLeftToASnapshot() throws SQLException {
        probe.use(probe.address, "t");
        probe.begin("CREATE TABLE unchosen (id INT PRIMARY KEY)");
        assertThat(probe.behind(
                        "CREATE TABLE t LIKE unchosen",
                        "INSERT INTO t VALUES (1)",
                        "ALTER TABLE t ADD v INT",
                        "INSERT INTO t VALUES (2, 2)"))
                .containsExactly("rewritten t", "rewritten t", "rewritten t", "c t [2, 2]");
    }

    @Test
    void aTableThatWasAlteredOutsideTheLogIsLearnedAgain() throws SQLException {
        probe.begin(TABLE);
        probe.execute("SET sql_log_bin = 0", "ALTER TABLE t ADD n INT FIRST");
        assertThat(probe.slowly("INSERT INTO t VALUES (7, 1, 'a')")).containsExactly("rewritten t", "c t [7, 1, a]");
    }

    @Test
    void tablesThatAreChosenLaterStreamFromAnyDatabase() throws SQLException {
        Connector.BuiltIn other = probe.server.newDatabase();
        probe.use(probe.address, "t");
        probe.server.execute(other, "CREATE TABLE t (n INT)", "CREATE TABLE u (n INT)");
        probe.begin(TABLE, "CREATE TABLE odd (v TEXT" + (Probe.MARIADB ? " COMPRESSED)" : ")"));
        probe.server.execute(other, "INSERT INTO t VALUES (1)", "ALTER TABLE u ADD m INT");
        assertThat(probe.slowly("INSERT INTO odd VALUES (REPEAT('a', 500))")).isEmpty();

        probe.use(probe.address, "t", other.database() + ".u");
        assertThat(probe.behind("INSERT INTO " + other.database() + ".u VALUES (1, 2)"))
                .containsExactly("c u [1, 2]");
    }

    @Test
    void awkwardNamesAndHiddenColumnsArrive() throws SQLException {
        String table = "`Ü. ``x'?%`";
        probe.begin("CREATE TABLE `ü. ``x'?%` (n INT)");
        List<String> changes = probe.slowly(
                "CREATE TABLE " + table
                        + " (`a``b` INT PRIMARY KEY, `é ,%s?` INT INVISIBLE DEFAULT 5, s INT AS (`a``b` + 1) STORED,"
                        + " v INT AS (`a``b` + 2) VIRTUAL, t TEXT, "
                        + (Probe.MARIADB ? "UNIQUE (t))" : "INDEX ((s + 1)))"),
                "INSERT INTO " + table + " (`a``b`, t) VALUES (1, 'x')",
                "UPDATE " + table + " SET t = 'y'");
        assertThat(changes)
                .containsExactly("rewritten Ü. `x'?%", "c Ü. `x'?% [1, 5, 2, 3, x]", "u Ü. `x'?% [1, 5, 2, 3, y]");
        assertThat(probe.snapshot("Ü. `x'?%")).containsExactly("[1, 5, 2, 3, y]");
        assertThat(probe.table("Ü. `x'?%").columnNames()).containsExactly("a`b", "é ,%s?", "s", "v", "t");
    }
}
