package dev.silt.capture.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.capture.BinlogServer;
import dev.silt.capture.Servers;
import dev.silt.capture.database.SourceTable;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.TableChoice;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BinlogCheckTests {
    private final Probe probe = new Probe();

    @AfterEach
    void close() {
        probe.close();
    }

    @Test
    void wrongSettingsAreNamedWithTheirSql() throws SQLException {
        assertThat(probe.database().check()).isEmpty();
        String partial = Probe.MARIADB ? "log_bin_compress" : "binlog_row_value_options";
        try {
            probe.execute(
                    "SET GLOBAL binlog_format = MIXED, GLOBAL binlog_row_image = NOBLOB, GLOBAL " + partial + " = 1");
            assertThat(problemsOf(probe.address))
                    .satisfiesExactly(
                            problem -> assertThat(problem).contains("MIXED", " binlog_format = 'ROW';"),
                            problem -> assertThat(problem).contains("NOBLOB", " binlog_row_image = 'FULL';"),
                            problem -> assertThat(problem).contains(partial + (Probe.MARIADB ? " = OFF;" : " = '';")));
        } finally {
            probe.execute(
                    "SET GLOBAL binlog_format = 'ROW', GLOBAL binlog_row_image = 'FULL', GLOBAL " + partial + " = 0");
        }
    }

    @Test
    void theGrantsThatItPrintsAreEnough() throws SQLException {
        String user = probe.address.database();
        probe.execute(
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "CREATE USER " + user + " IDENTIFIED BY 'pass;word'",
                "GRANT INSERT ON t TO " + user);
        Connector.BuiltIn limited = changed(BinlogServer.KIND, probe.address.port(), user, "pass;word");
        probe.use(limited);
        assertThat(problemsOf(limited)).singleElement().asString().contains("REPLICATION SLAVE");
        probe.execute(
                sqlIn(problemsOf(limited).get(0)),
                sqlIn(String.valueOf(probe.table("t").obstacle())));

        probe.use(limited);
        assertThat(probe.database().check()).isEmpty();
        probe.begin();
        assertThat(probe.behind("ALTER TABLE t ADD v INT", "INSERT INTO t VALUES (1, 2)"))
                .containsExactly("c t [1, 2]");
        assertThat(probe.snapshot("t")).containsExactly("[1, 2]");
    }

    @Test
    void aUserWhoMayOnlyReadIsWarnedOfCascades() throws SQLException {
        String user = probe.address.database();
        probe.execute(
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                """
                CREATE TABLE child (id INT PRIMARY KEY, a INT COMMENT 'ON DELETE CASCADE', b INT, c INT,
                    at TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
                    CONSTRAINT holds FOREIGN KEY (a) REFERENCES parent (id) ON DELETE NO ACTION,
                    CONSTRAINT `goes too` FOREIGN KEY (b) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE,
                    CONSTRAINT lets_go FOREIGN KEY (c) REFERENCES parent (id) ON UPDATE SET NULL)""",
                "CREATE USER " + user + " IDENTIFIED BY 'password'",
                "GRANT SELECT ON " + probe.address.database() + ".* TO " + user);
        probe.use(changed(BinlogServer.KIND, probe.address.port(), user, "password"));
        assertThat(probe.table("parent").warnings()).isEmpty();
        assertThat(probe.table("child").warnings())
                .map(warning -> warning.replaceAll("The foreign key | of .*", ""))
                .containsExactly("goes too", "lets_go");
    }

    @Test
    void cascadesAreFoundOnceTheUserMaySeeThem() throws SQLException {
        String user = probe.address.database();
        probe.execute(
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)",
                "CREATE USER " + user + " IDENTIFIED BY 'password'",
                "GRANT SELECT (id) ON child TO " + user);
        probe.use(changed(BinlogServer.KIND, probe.address.port(), user, "password"));
        assertThat(probe.table("child").warnings()).isEmpty();

        probe.execute("GRANT SELECT ON child TO " + user);
        assertThat(probe.table("child").warnings()).singleElement().asString().contains("cascades");
    }

    @Test
    void aRefusalIsTheUsersToMendAndAnOutageIsNot() throws SQLException {
        Connector.BuiltIn right = probe.address;
        assertThat(problemsOf(changed(right.kind(), right.port(), right.user(), "wrong-secret")))
                .singleElement()
                .asString()
                .contains("refuses the user silt")
                .doesNotContain("wrong-secret", "conn=");
        assertThat(problemsOf(changed(
                        Probe.MARIADB ? Connector.Kind.MYSQL : Connector.Kind.MARIADB,
                        right.port(),
                        right.user(),
                        right.password())))
                .singleElement()
                .asString()
                .contains(Probe.MARIADB ? "with mariadb://" : "with mysql://");
        assertThat(problemsOf(probe.server.address("absent")))
                .singleElement()
                .asString()
                .contains("no such database");
        assertThatThrownBy(() -> problemsOf(changed(right.kind(), Servers.freePort(), right.user(), right.password())))
                .isInstanceOf(SQLException.class);
    }

    @Test
    void propertiesThatWouldBeIgnoredAreRefused() throws SQLException {
        Map<String, String> properties =
                Map.of("column.exclude.list", "a", "decimal.handling.mode", "double", "max.batch.size", "9");
        try (BinlogDatabase database = Probe.databaseOf(probe.address, TableChoice.ALL, properties)) {
            assertThat(database.check()).hasSize(2).first().asString().contains("column.exclude.list", "mask");
        }
    }

    @Test
    void tablesHaveKeysWarningsAndObstacles() throws SQLException {
        probe.execute(
                "CREATE TABLE keyed (a INT, b INT, c INT DEFAULT 1, d VARCHAR(9) DEFAULT 'NULL', e INT, PRIMARY KEY (b, a))",
                "CREATE TABLE child (a INT UNIQUE, b INT, c INT NOT NULL, UNIQUE (c), FOREIGN KEY (b, a) REFERENCES keyed (b, a) ON DELETE CASCADE)",
                "CREATE TABLE loose (a INT UNIQUE) ENGINE MyISAM",
                "CREATE TABLE swedish (a TEXT CHARSET swe7)",
                "CREATE TABLE moods (a ENUM('😀', 'b'))",
                "CREATE VIEW seen AS SELECT 1");
        assertThat(probe.database().tables()).hasSize(5);
        assertThat(probe.table("keyed").keyColumns()).containsExactly("b", "a");
        assertThat(probe.table("keyed").columns())
                .map(SourceTable.Column::startsNull)
                .containsExactly(false, false, false, false, true);
        assertThat(probe.table("child").keyColumns()).containsExactly("c");
        assertThat(probe.table("child").warnings()).singleElement().asString().contains("silt verify", "silt resync");
        assertThat(probe.table("loose").keyColumns()).isEmpty();
        assertThat(probe.table("moods").obstacle()).hasMessageContaining("emoji");
        for (String name : List.of("loose", "swedish")) {
            probe.execute(sqlIn(String.valueOf(probe.table(name).obstacle())));
            assertThat(probe.table(name).obstacle()).isNull();
        }
        if (Probe.MARIADB) {
            probe.execute("ALTER TABLE loose ADD SYSTEM VERSIONING", "ALTER TABLE swedish ADD z TEXT COMPRESSED");
            assertThat(probe.table("loose").obstacle()).hasMessageContaining("DROP SYSTEM VERSIONING");
            assertThat(probe.table("swedish").obstacle()).hasMessageContaining("COMPRESSED");
        }
    }

    static List<String> problemsOf(Connector.BuiltIn address) throws SQLException {
        try (BinlogDatabase database = Probe.databaseOf(address, TableChoice.ALL, Map.of())) {
            return database.check().stream().map(Throwable::getMessage).toList();
        }
    }

    private static String sqlIn(String problem) {
        return problem.replaceFirst("(?s).*[Rr]un: (.*);", "$1");
    }

    private Connector.BuiltIn changed(Connector.Kind kind, int port, String user, String password) {
        String name = probe.address.database();
        return new Connector.BuiltIn(kind, probe.address.host(), port, name, Map.of(), user, password, name, name);
    }
}
