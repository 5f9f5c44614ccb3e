package dev.silt.ingest.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.ingest.RecordingSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Decodes other projects' Debezium messages, which it reads from the folder shared/samples beside the checkout. */
class SamplesTest {
    private static final Path SAMPLES =
            Path.of(System.getProperty("silt.root")).resolveSibling("shared").resolve("samples");

    private final Partition partition = Partition.debezium(null);

    @BeforeEach
    void requireSamples() {
        assumeTrue(Files.isDirectory(SAMPLES), SAMPLES + " is absent");
    }

    @Test
    void mysqlWithoutSchemas() throws IOException {
        add("flink-connector-kafka/debezium-data-schema-exclude.txt");
        assertThat(state("id", "name"))
                .hasSize(10)
                .contains("101 scooter", "110 jacket")
                .noneMatch(row -> row.startsWith("111"));
        assertThat(state("id", "description"))
                .contains("106 18oz carpenter hammer", "110 new water resistent white wind breaker");
        assertThat(partition.deliver().changes()).allMatch(change -> change.position() != null);
    }

    @Test
    void mysqlWithSchemas() throws IOException {
        add("risingwave/debezium_log.1");
        assertThat(state("id", "first_name"))
                .containsExactly("1001 Sally", "1002 George", "1003 Edward", "1004 Anne1", "1005 add");
    }

    @Test
    void postgresWithKeysThatAreNotJson() throws IOException {
        for (String line : Files.readAllLines(SAMPLES.resolve("risingwave/debezium_mess_key.1"))) {
            partition.keyed(line.substring(0, line.indexOf('^')), line.substring(line.indexOf('^') + 1));
        }
        assertThat(state("order_id", "product_id")).containsExactly("1 3", "2 2", "3 2");
    }

    @Test
    void columnsAddedWithoutSchemas() throws IOException {
        for (int file = 1; file <= 3; file++) {
            add("paimon/debezium/table/schemaevolution/debezium-data-" + file + ".txt")
                    .deliver();
        }
        assertThat(state("id", "weight", "age", "address"))
                .containsExactly(
                        "102 8.1 null null",
                        "103 0.8 18 null",
                        "104 0.75 24 null",
                        "105 0.875 null Beijing",
                        "107 5.3 null null");
    }

    @Test
    void aColumnThatChangesItsEmbeddedType() throws IOException {
        for (int file = 1; file <= 5; file++) {
            add("paimon/debezium/table/schema/schemaevolution/debezium-data-" + file + ".txt");
        }
        assertThat(partition.deliver().changes().subList(1, 5))
                .map(change -> change.shape().schema().apply("age").dataType().simpleString())
                .containsExactly("int", "bigint", "int", "string");
    }

    @Test
    void everyMysqlType() throws IOException {
        add("paimon/debezium/table/schema/alltype/debezium-data-1.txt");
        assertThat(state("pt", "_date", "_datetime6", "_fixed", "_time", "_year", "_set"))
                .containsExactly(
                        "1.1 2023-03-23 2023-03-23T14:30:05.123456Z 123456789876543212345678987654321.110 36803000000 2023 a,b");
    }

    @Test
    void mysqlWithDummyPositions() throws IOException {
        add("seatunnel/debezium_data.txt");
        assertThat(state("id")).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @CsvSource({
        "debezium-server-iceberg/serde-unnested-order-%s-withschema.json, order_number, UPSERT",
        "debezium-server-iceberg/serde-unnested-delete-%s-withschema.json, id, DELETE"
    })
    void keysWithSchemas(String file, String key, Operation operation) throws IOException {
        partition.raw(
                documents(file.formatted("key"), 0).get(0),
                documents(file.formatted("val"), 0).get(0));
        Change change = partition.deliver().changes().get(0);
        assertThat(change.shape().keyColumns()).containsExactly(key);
        assertThat(change.operation()).isEqualTo(operation);
        assertThat(RecordingSink.valuesOf(change).get(key)).isNotNull();
    }

    @Test
    void aKeyLineAndAValueLine() throws IOException {
        List<byte[]> lines = documents("paimon/debezium-avro/table/schema/alltype/debezium-avro-data-1.txt", 0);
        partition.raw(lines.get(0), lines.get(1));
        assertThat(state("_id", "pt")).containsExactly("1 1.1");
        assertThat(partition.deliver().changes().get(0).shape().keyColumns()).containsExactly("_id");
    }

    @Test
    void schemaChangesArePassedOverAndFlattenedRowsLoseTheirBookkeeping() throws IOException {
        add("debezium-server-iceberg/serde-with-array2.json");
        add("debezium-server-iceberg/serde-with-array.json");
        assertThat(state("name", "pay_by_quarter")).containsExactly("Bill [10000, 10001, 10002, 10003]");
        assertThat(partition.deliver().changes().get(0).shape().schema().fieldNames())
                .containsExactly("name", "pay_by_quarter", "schedule");
    }

    @Test
    void aPayloadThatContradictsItsSchema() throws IOException {
        partition.raw(
                null,
                documents("flink-cdc/debezium-data-schema-include.json", 1).get(0));
        assertThat(partition.deliver().reasons()).containsExactly("field id holds \"AQ==\", which does not fit INT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exclude", "exclude-with-numeric-decimal"})
    void everyMysqlTypeWithoutASchema(String variant) throws IOException {
        documents("flink-cdc/debezium-data-schema-" + variant + ".json", 1)
                .forEach(message -> partition.raw(null, message));
        assertThat(state("id", "varchar_c")).singleElement().asString().endsWith(" Hello World");
        assertThat(partition.deliver().changes()).hasSize(2);
    }

    private Partition add(String file) throws IOException {
        documents(file, 0).forEach(message -> partition.raw(null, message));
        return partition;
    }

    /** The bytes of each object at one depth of a file. */
    private static List<byte[]> documents(String file, int depth) throws IOException {
        byte[] bytes = Files.readAllBytes(SAMPLES.resolve(file));
        List<byte[]> documents = new ArrayList<>();
        try (JsonParser parser = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                .build()
                .createParser(bytes)) {
            while (parser.nextToken() != null) {
                if (parser.isExpectedStartObjectToken()
                        && parser.getParsingContext().getNestingDepth() == depth + 1) {
                    int start = (int) parser.currentTokenLocation().getByteOffset();
                    parser.skipChildren();
                    documents.add(Arrays.copyOfRange(
                            bytes, start, (int) parser.currentLocation().getByteOffset()));
                }
            }
        }
        return documents;
    }

    /** Some columns of the rows that are left after applying the changes in arrival order. The first is the key. */
    private List<String> state(String... columns) {
        RecordingSink sink = partition.deliver();
        assertThat(sink.reasons()).isEmpty();
        Map<String, String> rows = new TreeMap<>();
        for (Change change : sink.changes()) {
            Map<String, Object> values = RecordingSink.valuesOf(change);
            String row = Arrays.stream(columns)
                    .map(name -> String.valueOf(values.get(name)))
                    .collect(Collectors.joining(" "));
            rows.compute(
                    values.get(columns[0]).toString(),
                    (key, old) -> change.operation() == Operation.DELETE ? null : row);
        }
        return List.copyOf(rows.values());
    }
}
