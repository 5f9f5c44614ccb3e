package dev.silt.capture.postgres;

import java.util.List;
import java.util.stream.Stream;

/** Column types, each with its Delta type and the values at its edges. */
final class TypeCases {
    private static final String FIRST_DAY = "0001-01-01";
    private static final String LAST_MOMENT = "9999-12-31T23:59:59.999999Z";
    static final List<String> SETUP = List.of(
            "CREATE EXTENSION hstore",
            "CREATE EXTENSION citext",
            "CREATE EXTENSION ltree",
            "CREATE EXTENSION cube",
            "CREATE TYPE mood AS ENUM ('sad', 'so so')",
            "CREATE TYPE visit AS (at timestamptz, stay interval, paid money, photo bytea, ratio float8)",
            "CREATE DOMAIN price AS numeric(7, 2)",
            "CREATE DOMAIN fee AS price",
            "CREATE DOMAIN numbers AS int[]",
            "CREATE SCHEMA other",
            "CREATE TYPE other.hstore AS ENUM ('lookalike')");

    private TypeCases() {}

    /** Each value is its input, and after an arrow what arrives, if that is different. */
    record Case(String type, String delta, List<String> values) {
        String literal(int row) {
            return row < values.size() ? "$q$" + values.get(row).split(" → ")[0] + "$q$" : "NULL";
        }

        String expected(int row) {
            return row < values.size() ? values.get(row).replaceFirst("(?s).* → ", "") : "null";
        }
    }

    static Case type(String type, String delta, String... values) {
        return new Case(type, delta, List.of(values));
    }

    private static Case text(String type, String... values) {
        return type(type, "string", values);
    }

    private static Stream<Case> numbers() {
        return Stream.of(
                type("bool", "boolean", "true", "false"),
                type("int2", "smallint", "-32768", "32767"),
                type("int4", "int", "-2147483648", "2147483647", "0"),
                type("int8", "bigint", "-9223372036854775808", "9223372036854775807"),
                type("oid", "bigint", "4294967295"),
                type("real", "float", "1.2345678", "3.4028235E38", "1.4E-45", "NaN", "-Infinity", "-0.0"),
                type(
                        "float8",
                        "double",
                        "0.30000000000000004",
                        "4.9E-324",
                        "1.7976931348623157E308",
                        "NaN",
                        "Infinity",
                        "-0.0"),
                type("numeric(10, 2)", "decimal(10,2)", "-0.05", "99999999.99", "1 → 1.00"),
                type(
                        "numeric(38, 10)",
                        "decimal(38,10)",
                        "-9999999999999999999999999999.9999999999",
                        "0 → 0.0000000000"),
                type("numeric(20)", "decimal(20,0)", "99999999999999999999", "999999999999999999"),
                text("numeric", "1.50", "NaN", "Infinity", "-Infinity", "1e40 → 1" + "0".repeat(40)),
                text("numeric(50, 2)", "9".repeat(48) + ".99", "NaN"),
                type("money", "decimal(19,2)", "-92233720368547758.08", "1234567.89", "-0.01"));
    }

    private static Stream<Case> times() {
        return Stream.of(
                type(
                        "date",
                        "date",
                        "2024-02-29",
                        FIRST_DAY,
                        "1582-10-10",
                        "infinity → 9999-12-31",
                        "-infinity → " + FIRST_DAY),
                type(
                        "timestamp",
                        "timestamp_ntz",
                        "1969-12-31T23:59:59.999999Z",
                        "2024-03-10T02:30:00.120Z",
                        LAST_MOMENT,
                        "infinity → " + LAST_MOMENT,
                        "-infinity → " + FIRST_DAY + "T00:00:00Z"),
                type("timestamp(0)", "timestamp_ntz", "2024-01-01T00:00:01Z"),
                type(
                        "timestamptz",
                        "timestamp",
                        "2024-06-01 12:00:00.5+05:45 → 2024-06-01T06:15:00.500Z",
                        "1800-01-01T00:00:00Z",
                        "infinity → " + LAST_MOMENT,
                        "-infinity → " + FIRST_DAY + "T00:00:00Z"),
                type("time", "bigint", "24:00 → 86400000000", "00:00:01.000001 → 1000001"),
                text("timetz", "24:00:00-15:59", "12:00:00.5+05:45"),
                text("interval", "P1Y2M3DT4H5M6.000007S", "-1 month 2 days → P-1M2D", "P178000000Y", "0 → PT0S"));
    }

    private static Stream<Case> texts() {
        return Stream.of(
                text("text", "", "\\N", "tab\t line\n\r\b\f\u000b back\\ \\.", "ü€😀", "__debezium_unavailable_value"),
                text("char(3)", "a → a  "),
                text("varchar(5)", " b "),
                text("\"char\"", "x"),
                text("name", "n"),
                type("bytea", "binary", "\\x00ff5c0a → 00ff5c0a", "\\x → "),
                text("bit", "1"),
                text("bit(9)", "000000101"),
                text("varbit", "0010", ""),
                text("uuid", "00000000-0000-0000-0000-00000000000a"),
                text("json", "{\"b\": 1,  \"b\": 1.00}"),
                text("jsonb", "{\"b\":1e2} → {\"b\": 100}", "null"),
                text("jsonpath", "$.\"a\""),
                text("xml", "<a>&amp;</a>"),
                text("inet", "10.0.0.1/8", "::1"),
                text("cidr", "10.0.0.0/8"),
                text("macaddr", "08:00:2b:01:02:03"),
                text("macaddr8", "08:00:2b:01:02:03:04:05"),
                text("point", "(0.30000000000000004,2)"),
                text("line", "{1,2,3}"),
                text("lseg", "[(0,0),(1,1)]"),
                text("box", "(1,1),(0,0)"),
                text("path", "[(0,0),(1,1)]"),
                text("polygon", "((0,0),(1,1),(1,0))"),
                text("circle", "<(0,0),1>"),
                text("int4range", "[1,5)", "empty"),
                text("daterange", "[2024-01-02,)"),
                text("int4multirange", "{[1,2),[4,5)}"),
                text("tstzrange", "[2024-01-01 05:00+05,) → [\"2024-01-01 00:00:00+00\",)"),
                text("tsvector", "'a':1 'b':2"),
                text("tsquery", "'a' & !'b'"),
                text("pg_lsn", "16/B374D848"),
                text("xid8", "7"),
                text("regclass", "pg_class", "public.streamed"),
                text("regtype", "public.mood"),
                text("int2vector", "1 2"),
                text("mood", "so so"),
                text("citext", "MiXed"),
                text("ltree", "a.b"),
                text("cube", "(1, 2)"),
                text("other.hstore", "lookalike"),
                text("visit", "(\"2024-01-01 00:00:00+00\",P1D,$1.50,\"\\\\x00\",0.30000000000000004)"),
                type("fee", "decimal(7,2)", "12.50"),
                type(
                        "hstore",
                        "map<string,string>",
                        "a=>NULL, \"b\\\"=>,\"=>\"NULL\" → [a, b\"=>,]->[null, NULL]",
                        "x=>1 → [x]->[1]",
                        " → []->[]"));
    }

    private static Stream<Case> arrays() {
        return Stream.of(
                type("int[]", "array<int>", "{1,NULL,-3} → [1, null, -3]", "{} → []"),
                type(
                        "text[]",
                        "array<string>",
                        "{\"NULL\",\"\",\"a,\\\"\\\\}\",\"{\"} → [NULL, , a,\"\\}, {]",
                        "{NULL} → [null]"),
                type("bool[]", "array<boolean>", "{t,f} → [true, false]"),
                type("float8[]", "array<double>", "{NaN,0.1} → [NaN, 0.1]"),
                type("numeric(4, 1)[]", "array<decimal(4,1)>", "{1,NULL} → [1.0, null]"),
                type("money[]", "array<decimal(19,2)>", "{-1234.5} → [-1234.50]"),
                type("bytea[]", "array<binary>", "{\"\\\\x01\"} → [01]"),
                type("date[]", "array<date>", "{2024-01-02,infinity} → [2024-01-02, 9999-12-31]"),
                type("timestamptz[]", "array<timestamp>", "{2024-01-02T03:04:05Z} → [2024-01-02T03:04:05Z]"),
                type("box[]", "array<string>", "{(1,1),(0,0);(2,2),(0,0)} → [(1,1),(0,0), (2,2),(0,0)]"),
                type("mood[]", "array<string>", "{\"so so\"} → [so so]"),
                type("fee[]", "array<decimal(7,2)>", "{1} → [1.00]"),
                type("hstore[]", "array<map<string,string>>", "{a=>b} → [[a]->[b]]"),
                type("numbers[]", "array<array<int>>", "{\"{1,2}\",\"{3}\"} → [[1, 2], [3]]"),
                text("int[][]", "{{1,2},{3,NULL}}", "[0:1]={1,2}", "{1}"));
    }

    /** Those that every supported version has. */
    static List<Case> common() {
        return Stream.of(numbers(), times(), texts(), arrays())
                .flatMap(some -> some)
                .toList();
    }
}
