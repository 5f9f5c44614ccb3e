package dev.silt.capture.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.CaptureRig;
import dev.silt.core.change.Change;
import dev.silt.ingest.RecordingSink;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The values that reach a sink, from a snapshot and from the log. The JVM and the server are in different odd zones. */
class BinlogTypeTests {
    /** A column's type, its Delta type, and then pairs of a literal and the value that it arrives as. */
    private static final String COMMON = """
            TINYINT | smallint | -128 | -128 | 127 | 127
            BOOLEAN | smallint | 2 | 2 | FALSE | 0
            TINYINT UNSIGNED | smallint | 255 | 255
            SMALLINT | smallint | -32768 | -32768
            SMALLINT UNSIGNED | int | 65535 | 65535
            MEDIUMINT | int | -8388608 | -8388608
            MEDIUMINT UNSIGNED | int | 16777215 | 16777215
            INT DEFAULT 7 | int | -2147483648 | -2147483648 | NULL | null
            INT(12) ZEROFILL | bigint | 4294967295 | 4294967295 | 8 | 8
            BIGINT | bigint | -9223372036854775808 | -9223372036854775808
            BIGINT UNSIGNED | decimal(20,0) | 18446744073709551615 | 18446744073709551615
            BIT | boolean | 1 | true | 0 | false
            BIT(10) | bigint | b'1000000011' | 515 | 0 | 0
            BIT(64) | decimal(20,0) | 18446744073709551614 | 18446744073709551614
            DECIMAL(38, 9) | decimal(38,9) | -12345678901234567890123456789.123456789 | -12345678901234567890123456789.123456789 | 0 | 0.000000000
            DECIMAL(6, 2) ZEROFILL | decimal(6,2) | 1.5 | 1.50
            DECIMAL(65, 30) | string | -99999999999999999999999999999999999.000000000000000000000000000001 | -99999999999999999999999999999999999.000000000000000000000000000001
            FLOAT | float | 1.2345678 | 1.2345678 | 16777215 | 1.6777215E7 | 1e-45 | 1.4E-45
            FLOAT(9, 2) | float | 1234567.89 | 1234567.9
            FLOAT(30) | double | 0.1 | 0.1
            DOUBLE | double | 1.7976931348623157e308 | 1.7976931348623157E308 | 0.30000000000000004e0 | 0.30000000000000004
            DATE | date | '1582-10-10' | 1582-10-10 | '0001-01-01' | 0001-01-01 | '9999-12-31' | 9999-12-31 | '0000-00-00' | null
            DATE NOT NULL | date | '0000-00-00' | null
            DATETIME NOT NULL | timestamp_ntz | '0000-00-00' | null | '0050-02-28 01:02:03' | 0050-02-28T01:02:03Z
            DATETIME(1) | timestamp_ntz | '1969-12-31 23:59:59.9' | 1969-12-31T23:59:59.900Z
            DATETIME(3) | timestamp_ntz | '2024-03-10 02:30:00.029' | 2024-03-10T02:30:00.029Z
            DATETIME(6) | timestamp_ntz | '9999-12-31 23:59:59.999999' | 9999-12-31T23:59:59.999999Z
            TIMESTAMP NOT NULL DEFAULT 0 | timestamp | 0 | null | '2024-01-01 00:00:00' | 2024-01-01T03:30:00Z
            TIMESTAMP(5) NULL | timestamp | '2038-01-18 23:44:07.00001' | 2038-01-19T03:14:07.000010Z
            TIME | bigint | '-838:59:59' | -3020399000000 | '838:59:59' | 3020399000000
            TIME(2) | bigint | '-00:00:00.01' | -10000 | '-01:00:00.5' | -3600500000
            TIME(6) | bigint | '-00:00:01.000001' | -1000001 | '23:59:59.999999' | 86399999999
            YEAR | int | 1901 | 1901 | 2155 | 2155 | 0 | 0
            CHAR(5) | string | ' a  ' |  a
            CHAR(200) CHARSET utf16 | string | 'é😀 ' | é😀
            VARCHAR(9) CHARSET latin1 | string | 'é€ .' | é€ .
            VARCHAR(9) CHARSET sjis | string | '日本' | 日本
            NCHAR(3) | string | 'ж' | ж
            LONGTEXT | string | 'a"\\\\😀' | a"\\😀
            TINYTEXT CHARSET utf32 | string | '😀' | 😀
            BINARY(4) | binary | x'0120' | 01200000
            VARBINARY(4) | binary | x'ff00' | ff00
            BLOB | binary | x'00ff80' | 00ff80
            ENUM('a,b', 'it''s', 'x\\\\y', '"', 'é', '2') | string | 1 | a,b | 2 | it's | 3 | x\\y | 4 | " | 5 | é | 6 | 2
            SET('a''', 'b"', 'c') | string | 7 | a',b",c | 4 | c
            JSON | string | '{"a": [1, 2.5, "é\\\\n"], "bb": null}' | {"a": [1, 2.5, "é\\n"], "bb": null}
            POINT | struct<wkb:binary,srid:int> | ST_GeomFromText('POINT(1 2)', 3857) | {wkb=0101000000000000000000f03f0000000000000040, srid=3857}
            GEOMETRY | struct<wkb:binary,srid:int> | ST_GeomFromText('GEOMETRYCOLLECTION EMPTY') | {wkb=010700000000000000, srid=0}
            """;

    private static final String MARIADB = """
            UUID | string | '123e4567-e89b-12d3-a456-426655440000' | 123e4567-e89b-12d3-a456-426655440000 | '00000000-0000-4000-8000-000000000001' | 00000000-0000-4000-8000-000000000001
            INET4 | string | '192.0.2.0' | 192.0.2.0
            INET6 | string | '2001:db8::' | 2001:db8:: | '::ffff:192.0.2.1' | ::ffff:192.0.2.1
            """;
    private static final String MYSQL = """
            VECTOR(3) | array<float> | STRING_TO_VECTOR('[1.5, -2, 1e-7]') | [1.5, -2.0, 1.0E-7]
            """;
    private static final int ROWS = 6;

    private final Probe probe = new Probe();
    private final CaptureRig rig = new CaptureRig(CaptureRig.source(probe.address));

    @AfterEach
    void close() {
        rig.close();
        probe.close();
    }

    @Test
    void everyTypeArrivesExactlyFromSnapshotAndLog() throws SQLException {
        List<String[]> cases = (COMMON + (Probe.MARIADB ? MARIADB : MYSQL))
                .lines()
                .map(line -> line.split(" \\| "))
                .toList();
        String columns = IntStream.range(0, cases.size())
                .mapToObj(index -> "c" + index + " " + cases.get(index)[0])
                .collect(Collectors.joining(", "));
        rig.start();
        probe.execute("SET sql_mode = ''", "CREATE TABLE t (id SERIAL, " + columns + ")");
        rig.eventually(() -> assertThat(rig.sink("t").declared()).isNotEmpty());
        for (int row = 0; row < ROWS; row++) {
            int pair = row;
            probe.execute(
                    "SET sql_mode = ''",
                    cases.stream()
                            .map(parts -> parts[literalAt(parts, pair)])
                            .collect(Collectors.joining(", ", "INSERT INTO t VALUES (NULL, ", ")")));
        }
        rig.eventually(() -> assertThat(
                        rig.sink("t").changes().size() + rig.sink("t").reasons().size())
                .isGreaterThanOrEqualTo(ROWS));
        assertArrived(cases, rig.sink("t"), false);

        try (CaptureRig later = new CaptureRig(CaptureRig.source(probe.address))) {
            assertArrived(cases, later.once().sink("t"), true);
        }
    }

    @Test
    void aDateThatNoCalendarHasFailsItsRecordAlone() throws SQLException {
        String mode = "SET sql_mode = 'ALLOW_INVALID_DATES'";
        probe.execute(
                mode,
                "CREATE TABLE t (id INT PRIMARY KEY, d DATE, at DATETIME)",
                "INSERT INTO t VALUES (1, '2020-00-15', NULL)");
        rig.once();
        probe.execute(
                mode,
                "INSERT INTO t VALUES (2, '2021-02-31', NULL), (3, NULL, '2022-05-00 01:02:03'), (4, '2020-01-15', NULL)");
        assertThat(rig.once().log("t")).singleElement().asString().endsWith("[4, 2020-01-15, null]");
        assertThat(rig.sink("t").reasons())
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("2020-00-15"),
                        reason -> assertThat(reason).contains("2021-02-31"),
                        reason -> assertThat(reason).contains("2022-05-00"));
    }

    private static int literalAt(String[] parts, int row) {
        return 2 + 2 * (row % (parts.length / 2 - 1));
    }

    private static void assertArrived(List<String[]> cases, RecordingSink sink, boolean snapshot) {
        assertThat(sink.reasons()).isEmpty();
        List<Change> changes = sink.changes();
        assertThat(changes).hasSize(ROWS).allMatch(change -> change.snapshot() == snapshot);
        SoftAssertions.assertSoftly(softly -> {
            for (int column = 0; column < cases.size(); column++) {
                String[] parts = cases.get(column);
                String name = "c" + column;
                softly.assertThat(changes.get(0)
                                .shape()
                                .schema()
                                .apply(name)
                                .dataType()
                                .catalogString())
                        .as(parts[0])
                        .isEqualTo(parts[1]);
                softly.assertThat(changes.stream()
                                .map(change -> String.valueOf(
                                        RecordingSink.valuesOf(change).get(name)))
                                .toList())
                        .as(parts[0])
                        .isEqualTo(IntStream.range(0, ROWS)
                                .mapToObj(row -> parts[literalAt(parts, row) + 1])
                                .toList());
            }
        });
    }
}
