package dev.silt.capture.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Seeded values, which the log and a snapshot must give alike, and as the server's own text where there is one. */
class BinlogValuePropertyTests {
    private static final List<String> ONE_BYTE = List.of(
            "ascii latin1 latin2 latin5 latin7 cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 koi8r koi8u greek hebrew tis620 macroman macce"
                    .split(" "));
    private static final List<String> WIDE =
            List.of("utf8mb3 utf8mb4 ucs2 utf16 utf16le utf32 gbk gb2312 big5 euckr sjis cp932".split(" "));

    private final Probe probe = new Probe();
    private final Random random = new Random(7);

    @AfterEach
    void close() {
        probe.close();
    }

    @Test
    void numbersAndTimes() throws SQLException {
        List<String> types = new ArrayList<>(List.of("FLOAT", "DOUBLE", "DOUBLE(20, 4)", "DECIMAL(65, 27)"));
        IntStream.rangeClosed(0, 6)
                .forEach(digits -> Stream.of("TIME(%d)", "DATETIME(%d)", "TIMESTAMP(%d) NULL")
                        .forEach(type -> types.add(type.formatted(digits))));
        load(types, 300, (type, row) -> {
            String time =
                    "%02d:%02d.%06d'".formatted(random.nextInt(60), random.nextInt(60), random.nextInt(1_000_000));
            return switch (type.substring(0, 5)) {
                case "TIME(" -> (random.nextBoolean() ? "'-" : "'") + random.nextInt(838) + ":" + time;
                case "DATET" -> "'" + LocalDate.ofEpochDay(random.nextInt(-719_000, 2_900_000)) + " 23:" + time;
                case "TIMES" -> "'" + LocalDate.ofEpochDay(random.nextInt(24_000)) + " 05:" + time;
                default -> random.nextGaussian() * Math.pow(10, random.nextInt(-12, 7)) + "";
            };
        });
    }

    @Test
    void everyCharacterThatTheServerMaps() throws SQLException {
        List<String> types = Stream.concat(ONE_BYTE.stream(), WIDE.stream())
                .map(name -> "TEXT CHARSET " + name)
                .toList();

        // Each row has 256 characters of Unicode, of which the server stores a question mark for those that a set
        // lacks.
        load(
                types,
                256,
                (type, page) -> "_utf32 x'"
                        + IntStream.range(page * 256, page * 256 + 256)
                                .filter(point -> !Character.isSurrogate((char) point) && point != 0xfffd)
                                .mapToObj(HexFormat.of()::toHexDigits)
                                .collect(Collectors.joining())
                        + "'");
        assertEqualsTheServersText(types);
    }

    @Test
    void addressesOrJson() throws SQLException {
        List<String> types = Probe.MARIADB ? List.of("INET6", "UUID") : List.of("JSON");
        load(types, 400, (type, row) -> switch (type) {
            case "JSON" -> row == 0 ? "JSON_ARRAY(REPEAT('x', 70000), -5, 70000, JSON_OBJECT('a', TRUE))" : json(3);
            case "UUID" -> "'" + new UUID(random.nextLong() & ~0x8000L, random.nextLong() << random.nextInt(64)) + "'";
            default ->
                Stream.generate(() ->
                                List.of("0000", "0000", "0000", "ffff", "0a01").get(random.nextInt(5)))
                        .limit(8)
                        .collect(Collectors.joining("", "x'", "'"));
        });
        assertEqualsTheServersText(types);
    }

    private String json(int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 0, depth == 3 ? 2 : 9)) {
            case 0 -> "JSON_ARRAY(" + json(depth - 1) + ", " + json(depth - 1) + ", JSON_OBJECT())";
            case 1 -> "JSON_OBJECT('é\"', " + json(depth - 1) + ", 'k', " + json(depth - 1) + ")";
            case 2 -> Long.toString(random.nextLong() >> random.nextInt(64));
            case 3 -> "CAST(" + Long.toUnsignedString(random.nextLong() >>> random.nextInt(64)) + " AS UNSIGNED)";
            case 4 -> (random.nextLong() >> random.nextInt(64)) + "e" + random.nextInt(-35, 20);
            case 5 ->
                BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(1, 25))
                        .toPlainString();
            case 6 -> "CHAR(" + random.nextInt(128) + ", " + random.nextInt(128) + " USING utf8mb4)";
            case 7 -> "UNHEX(REPEAT('f0', " + random.nextInt(130) + "))";
            default ->
                List.of(
                                "NULL",
                                "FALSE",
                                "0e0",
                                "-0e0",
                                "5e-324",
                                "2e23",
                                "DATE '2020-02-29'",
                                "TIME '-838:00:01.5'",
                                "TIMESTAMP '1000-01-01 23:00:00.000001'")
                        .get(random.nextInt(9));
        };
    }

    private void load(List<String> types, int rows, BiFunction<String, Integer, String> literal) throws SQLException {
        probe.begin("CREATE TABLE t (id INT PRIMARY KEY" + each(types, column -> "c" + column + " " + types.get(column))
                + ")");
        List<String> statements = new ArrayList<>(List.of("SET sql_mode = ''", "BEGIN"));
        IntStream.range(0, rows)
                .forEach(row -> statements.add("INSERT INTO t VALUES (" + row
                        + each(types, column -> literal.apply(types.get(column), row)) + ")"));
        statements.add("COMMIT");
        probe.execute(statements.toArray(String[]::new));
        List<String> logged = probe.changes();
        List<String> read = probe.snapshot("t");
        assertThat(logged)
                .hasSize(rows)
                .zipSatisfy(read, (change, row) -> assertThat(change).isEqualTo("c t " + row));
    }

    private void assertEqualsTheServersText(List<String> types) throws SQLException {
        Map<String, List<String>> differences = new TreeMap<>();
        try (Connection connection = probe.server.connect(probe.address);
                Statement statement = connection.createStatement();
                ResultSet texts = statement.executeQuery("SELECT id"
                        + each(types, column -> "CONVERT(c" + column + " USING utf8mb4)") + " FROM t ORDER BY id")) {
            for (var change : probe.rowChanges()) {
                texts.next();
                for (int column = 0; column < types.size(); column++) {
                    String arrived = (String)
                            ((Struct) change.value()).getStruct("after").get("c" + column);
                    String shown = texts.getString(column + 2);
                    for (int at = 0; !shown.equals(arrived) && at < Math.max(shown.length(), arrived.length()); at++) {
                        if (!shown.regionMatches(at, arrived, at, 1)) {
                            differences
                                    .computeIfAbsent(types.get(column), absent -> new ArrayList<>())
                                    .add(codeAt(arrived, at) + ">" + codeAt(shown, at));
                        }
                    }
                }
            }
        }
        assertThat(differences).isEmpty();
    }

    private static String codeAt(String text, int at) {
        return at < text.length() ? Integer.toHexString(text.charAt(at)) : "";
    }

    private static String each(List<String> types, IntFunction<String> column) {
        return IntStream.range(0, types.size())
                .mapToObj(index -> ", " + column.apply(index))
                .collect(Collectors.joining());
    }
}
