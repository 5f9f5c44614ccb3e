package dev.silt.capture.postgres;

import static dev.silt.capture.postgres.TypeCases.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.CaptureRig;
import dev.silt.capture.PostgresServer;
import dev.silt.capture.postgres.TypeCases.Case;
import dev.silt.capture.postgres.session.Sql;
import dev.silt.core.change.Change;
import dev.silt.ingest.RecordingSink;
import dev.silt.spec.model.Connector;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each type's values as they reach a sink, from a snapshot and from the stream, under unhelpful settings. */
class TypeTests {
    private static final List<String> UNHELPFUL = List.of(
            "TimeZone = 'America/St_Johns'",
            "DateStyle = 'German'",
            "IntervalStyle = 'sql_standard'",
            "extra_float_digits = -3",
            "bytea_output = 'escape'",
            "quote_all_identifiers = on",
            "default_transaction_isolation = 'serializable'");

    private final PostgresServer server = PostgresServer.shared();
    private final Connector.BuiltIn database = server.newDatabase();
    private final CaptureRig rig = new CaptureRig(CaptureRig.source(database));

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void everyTypeArrivesWithItsExactValueFromSnapshotAndStream() throws SQLException {
        List<Case> cases = new ArrayList<>(TypeCases.common());
        if (has("current_setting('server_version_num')::int >= 150000")) {
            cases.add(type("numeric(3, -2)", "decimal(5,0)", "12345 → 12300"));
            cases.add(type("numeric(2, 5)", "decimal(5,5)", "-0.00012"));
        }
        if (System.getenv("SILT_POSTGRES_BIN") == null
                || has("'postgis' IN (SELECT name FROM pg_available_extensions)")) {
            server.execute(database, "CREATE EXTENSION postgis");
            String point = "000000000000f03f0000000000000040";
            for (String type : List.of("geometry", "geography")) {
                cases.add(type(
                        type,
                        "struct<wkb:binary,srid:int>",
                        "SRID=4326;POINT(1 2) → {wkb=0101000020e6100000" + point + ", srid=4326}"));
            }
            cases.add(type(
                    "geometry[]",
                    "array<struct<wkb:binary,srid:int>>",
                    "{POINT(1 2):NULL} → [{wkb=0101000000" + point + ", srid=null}, null]"));
        }
        int rows =
                1 + cases.stream().mapToInt(each -> each.values().size()).max().orElseThrow();
        String columns = IntStream.range(0, cases.size())
                .mapToObj(index -> "c" + index + " " + cases.get(index).type())
                .collect(Collectors.joining(", "));
        server.execute(database, TypeCases.SETUP.toArray(String[]::new));
        server.execute(
                database,
                "CREATE TABLE copied (" + columns + ", id serial PRIMARY KEY)",
                "CREATE TABLE streamed (" + columns + ", id int PRIMARY KEY)");
        for (int row = 0; row < rows; row++) {
            int number = row;
            server.execute(
                    database,
                    cases.stream()
                            .map(each -> each.literal(number))
                            .collect(Collectors.joining(", ", "INSERT INTO copied VALUES (", ")")));
        }
        for (String setting : UNHELPFUL) {
            server.execute(database, "ALTER DATABASE " + database.database() + " SET " + setting);
        }
        rig.once();
        server.execute(database, "INSERT INTO streamed TABLE copied");
        rig.once();

        SoftAssertions softly = new SoftAssertions();
        for (String table : List.of("copied", "streamed")) {
            assertThat(rig.sink(table).reasons()).isEmpty();
            List<Change> changes = rig.sink(table).changes();
            assertThat(changes).hasSize(rows).allMatch(change -> change.snapshot() == table.equals("copied"));
            for (int column = 0; column < cases.size(); column++) {
                Case each = cases.get(column);
                String name = "c" + column;
                softly.assertThat(changes.get(0)
                                .shape()
                                .schema()
                                .apply(name)
                                .dataType()
                                .catalogString())
                        .as(each.type())
                        .isEqualTo(each.delta());
                softly.assertThat(changes.stream()
                                .map(change -> String.valueOf(
                                        RecordingSink.valuesOf(change).get(name)))
                                .toList())
                        .as("%s in %s", each.type(), table)
                        .isEqualTo(IntStream.range(0, rows)
                                .mapToObj(each::expected)
                                .toList());
            }
        }
        softly.assertAll();
    }

    @Test
    void anUnfitValueIsABadRecordAndNeitherNullNorUnsentBecomesAValue() throws SQLException {
        List<String> unfit = List.of(
                "(n) VALUES ('NaN')",
                "(d) VALUES ('0044-03-15 BC')",
                "(d) VALUES ('5874897-12-31')",
                "(t) VALUES ('0001-12-31 23:59:59 BC')",
                "(t) VALUES ('10000-01-01')",
                "(t) VALUES ('294276-12-31 23:59:59')",
                "(z) VALUES ('4713-01-01 00:00+00 BC')",
                "(z) VALUES ('294276-01-01 00:00+00')",
                "(a) VALUES ('{{1},{2}}')",
                "(a) VALUES ('[0:0]={1}')",
                "(a) VALUES ('{NaN}')",
                "(s) VALUES ('{{a},{b}}')");
        String[] inserts = unfit.stream().map(row -> "INSERT INTO odd " + row).toArray(String[]::new);
        server.execute(
                database,
                "CREATE TABLE odd (id serial PRIMARY KEY, n numeric(9, 2), d date, t timestamp, z timestamptz, a numeric(3)[], s text[])",
                "CREATE TABLE good (id int PRIMARY KEY, n int DEFAULT 5, at timestamptz DEFAULT now(), u uuid DEFAULT gen_random_uuid())");
        server.execute(database, inserts);
        server.execute(
                database,
                "CREATE TABLE toasted (id int PRIMARY KEY, numbers float8[], bytes bytea)",
                "ALTER TABLE toasted ALTER numbers SET STORAGE EXTERNAL, ALTER bytes SET STORAGE EXTERNAL",
                "INSERT INTO toasted VALUES (1, array_fill(1, '{9000}'), repeat('x', 9000)::bytea)");
        rig.once();
        server.execute(database, inserts);
        server.execute(database, "INSERT INTO good VALUES (1, NULL, NULL, NULL)", "UPDATE toasted SET id = 1");
        rig.once();
        assertThat(rig.log("odd")).isEmpty();
        assertThat(rig.sink("odd").reasons()).hasSize(2 * unfit.size());
        assertThat(rig.sink("odd").reasons().get(0)).contains("field n", "DECIMAL(9,2)");
        assertThat(rig.log("good")).containsExactly("upsert [1, null, null, null]");
        assertThat(rig.log("toasted")).hasSize(2).endsWith("upsert [1, null, null]");
        assertThat(rig.sink("toasted").changes().get(1).unchanged()).hasToString("{1, 2}");
    }

    private boolean has(String condition) throws SQLException {
        try (Connection connection = server.connect(database)) {
            return Sql.text(connection, "SELECT " + condition).equals("t");
        }
    }
}
