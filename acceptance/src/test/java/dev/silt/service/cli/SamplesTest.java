package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Reads other projects' change messages from {@code ../shared/samples}, and is skipped where that is absent. */
class SamplesTest extends Workspace {
    private static final Path SAMPLES =
            Path.of(System.getProperty("silt.root")).resolveSibling("shared").resolve("samples");
    private static final String PAIMON = "paimon/debezium/table/";

    private static final String ICEBERG = "debezium-server-iceberg/serde-";
    private static final String DMS = "paimon/aws-dms/table/schemaevolution/aws-dms-data-";
    private static final String PRODUCT = "id, name, description, CAST(weight AS FLOAT)";
    private static final String[] STATE_A = {
        "101|scooter|Small 2-wheel scooter|3.14",
        "102|car battery|12V car battery|8.1",
        "103|12-pack drill bits|12-pack of drill bits with sizes ranging from #40 to #3|0.8",
        "104|hammer|12oz carpenter's hammer|0.75",
        "105|hammer|14oz carpenter's hammer|0.875",
        "106|hammer|18oz carpenter hammer|1.0",
        "107|rocks|box of assorted rocks|5.1",
        "108|jacket|water resistent black wind breaker|0.1",
        "109|spare tire|24 inch spare tire|22.2",
        "110|jacket|new water resistent white wind breaker|0.5"
    };
    private static final String[] STATE_B = Stream.concat(
                    Stream.of("101|scooter|Small 2-wheel scooter|5.17"),
                    Stream.of(STATE_A).skip(3))
            .toArray(String[]::new);

    private final StringBuilder sources = new StringBuilder();
    private final StringBuilder tables = new StringBuilder("tables:\n");
    private final List<String> queries = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();

    @BeforeAll
    static void requireSamples() {
        assumeTrue(Files.isDirectory(SAMPLES), SAMPLES + " is absent");
    }

    @Test
    void eachFeedGivesItsRecordedState() throws IOException {
        sample("flink", "id", lines("flink-connector-kafka/debezium-data-schema-exclude.txt"));
        expect("flink", PRODUCT, STATE_A);
        otherProducers();
        sample("seatunnel", "id", lines("seatunnel/debezium_data.txt"));
        expect("seatunnel", "id", "1", "2", "3");
        sample("log", "id", lines("risingwave/debezium_log.1"));
        expect(
                "log",
                "id, first_name, last_name, email",
                "1001|Sally|Thomas|sally.thomas@acme.com",
                "1002|George|Bailey|gbailey@foobar.com",
                "1003|Edward|Walker|ed@walker.com",
                "1004|Anne1|Kretchmar|annek@noanswer.org",
                "1005|add|add2|add");
        sample("messy_key", "order_id", lines("risingwave/debezium_mess_key.1"));
        expect("messy_key", "order_id, product_id", "1|3", "2|2", "3|2");
        paimon();
        singleDocuments();
        define(sources.toString() + tables);

        assertThat(silt("run", "--once").exits(1).err())
                .contains("Failed: mixed, age_becomes_text, contradicts_its_schema\n");
        assertThat(rows(String.join(" UNION ALL ", queries))).containsExactlyInAnyOrderElementsOf(expected);
    }

    private void otherProducers() throws IOException {
        sample("canal", "canal-json", "", lines("flink-connector-kafka/canal-data.txt"));
        expect("canal", PRODUCT, STATE_B);
        sample("maxwell", "maxwell-json", "id", lines("flink-connector-kafka/maxwell-data.txt"));
        expect("maxwell", PRODUCT, STATE_B);
        sample("ogg", "ogg-json", "", lines("seatunnel/ogg-data-filter-table.txt"));
        expect("ogg", PRODUCT, STATE_A);

        List<String> mixed = lines("seatunnel/canal-data-filter-table.txt");
        sample("mixed", "canal-json", "", mixed);
        sample("product", "canal-json, tables: product", "", mixed);
        expect("product", PRODUCT, STATE_B);
        sample("orders", "canal-json, tables: mydb.orders", "", mixed);
        expect(
                "orders",
                "order_number, unix_date(order_date), quantity",
                "10001|16816|3",
                "10003|16850|2",
                "10004|16852|1");

        List<String> moved = lines("risingwave/canal_json_double_field.1");
        sample("moved", "canal-json", "v1", moved.subList(0, 2));
        expect("moved", "v1, v2", "5|6", "7|8");
        sample("moved_and_deleted", "canal-json", "v1", moved);
        expect("moved_and_deleted", "v1");
    }

    private void paimon() throws IOException {
        sample("added", "id", numbered("schemaevolution", 3));
        sample("dms_added", "dms-json", "id", numberedFiles(DMS, 3));
        for (String table : List.of("added", "dms_added")) {
            expect(
                    table,
                    "id, name, weight, age, address",
                    "102|car battery|8.1|null|null",
                    "103|12-pack drill bits|0.8|18|null",
                    "104|hammer|0.75|24|null",
                    "105|hammer|0.875|null|Beijing",
                    "107|rocks|5.3|null|null");
        }
        sample("dms_null", "dms-json", "id", lines(DMS + "4.txt"));
        expect("dms_null", "id, weight", "103|null", "104|0.75");
        sample("widened", "id", numbered("schema/schemaevolution", 4));
        expect("widened", "id, age, typeof(age)", "101|null|bigint", "103|18|bigint", "104|24|bigint", "105|24|bigint");
        sample("age_becomes_text", "id", numbered("schema/schemaevolution", 5));
        sample("all_types", "pt, _id", numbered("schema/alltype", 1));
        expect(
                "all_types",
                "pt, unix_date(_date), _datetime6, _fixed, _time, _year, replace(_set, ',', ';')",
                "1.1|19439|2023-03-23 14:30:05.123456|123456789876543212345678987654321.110|36803000000|2023|a;b");
    }

    /** These have no recorded state, so the expected values are read off the messages. */
    private void singleDocuments() throws IOException {
        sample("contradicts_its_schema", "id", snapshotAndUpdate("include"));
        sample("base64_id", "id", snapshotAndUpdate("exclude"));
        expect("base64_id", "id, tiny_un_c", "AQ==|255");
        sample("numeric_id", "id", snapshotAndUpdate("exclude-with-numeric-decimal"));
        expect("numeric_id", "id, tiny_un_c", "1|255");
        sample("keyed_order", "", keyed("order"));
        expect("keyed_order", "order_number, order_date", "10004|2016-02-21");
        sample("keyed_delete", "", keyed("delete"));
        expect("keyed_delete", "id");
        sample(
                "flat_array",
                "name",
                List.of(document(ICEBERG + "with-array.json").toString()));
        expect("flat_array", "name, array_join(pay_by_quarter, ' ')", "Bill|10000 10001 10002 10003");
        sample(
                "flat_geometry",
                "id",
                List.of(document(ICEBERG + "with-schema_geom.json").toString()));
        expect("flat_geometry", "id, g.wkb, g.srid, h", "1|AQEAAAAAAAAAAADwPwAAAAAAAPA/|123|null");
    }

    private void sample(String name, String keys, List<String> messages) {
        sample(name, "debezium-json", keys, messages);
    }

    private void sample(String name, String format, String keys, List<String> messages) {
        String own = broker.newTopic();
        SharedBroker.send(broker.address(), own, messages);
        sources.append("  %s: {kafka: {topic: %s, format: %s}}\n".formatted(name, own, format));
        tables.append("  %s: {apply_changes: {from: %s%s}}\n"
                .formatted(name, name, keys.isEmpty() ? "" : ", keys: [" + keys + "]"));
    }

    private void expect(String table, String columns, String... rows) {
        String cells = Stream.of(columns.split(", (?![^(]*\\))"))
                .map(column -> "nvl(string(" + column + "), 'null')")
                .collect(Collectors.joining(", "));
        queries.add("SELECT '%s: ' || concat_ws('|', %s) FROM %s".formatted(table, cells, table));
        Stream.of(rows).forEach(row -> expected.add(table + ": " + row));
    }

    private static List<String> numbered(String folder, int count) throws IOException {
        return numberedFiles(PAIMON + folder + "/debezium-data-", count);
    }

    private static List<String> numberedFiles(String stem, int count) throws IOException {
        List<String> messages = new ArrayList<>();
        for (int number = 1; number <= count; number++) {
            messages.addAll(lines(stem + number + ".txt"));
        }
        return messages;
    }

    private static List<String> snapshotAndUpdate(String variant) throws IOException {
        JsonNode events = document("flink-cdc/debezium-data-schema-" + variant + ".json");
        return List.of(
                events.get("expected_snapshot").toString(),
                events.get("expected_binlog").toString());
    }

    private static List<String> keyed(String name) throws IOException {
        String stem = ICEBERG + "unnested-" + name;
        return List.of(document(stem + "-key-withschema.json") + "^" + document(stem + "-val-withschema.json"));
    }

    private static JsonNode document(String name) throws IOException {
        return new ObjectMapper().readTree(SAMPLES.resolve(name).toFile());
    }

    private static List<String> lines(String name) throws IOException {
        return Files.readString(SAMPLES.resolve(name))
                .replaceFirst("(?s)^/\\*.*?\\*/", "")
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
    }
}
