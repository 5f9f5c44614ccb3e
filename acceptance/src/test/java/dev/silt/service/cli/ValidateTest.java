package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidateTest {
    @TempDir
    Path folder;

    @BeforeEach
    void land() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("in")).resolve("1.json"), "{\"id\": 1, \"amount\": 2.5}\n");
    }

    /** The test's own text starts on line 11. */
    private Invocation validate(String tables) throws IOException {
        return validateWhole("""
                name: shop
                storage: lake
                sources:
                  clicks: {kafka: {topic: clicks, format: json}, schema: "id INT, city STRING, ts TIMESTAMP"}
                  changes: {kafka: {topic: changes, format: debezium-json}, schema: "id INT, status STRING"}
                  unknown: {kafka: {topic: unknown, format: json}}
                  landing: {files: {path: in, format: json}}
                functions: {net: {parameters: gross DOUBLE, sql: gross / 1.1}}
                tables:
                  orders: {apply_changes: {from: changes, keys: id, scd_type: 2}}
                """ + tables);
    }

    private Invocation validateWhole(String pipeline, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("p.yaml"), pipeline);
        return new Invocation(Stream.concat(Stream.of("validate", file.toString()), Stream.of(options))
                .toArray(String[]::new));
    }

    private List<String> messages(Invocation invocation) {
        return invocation.err().replace(folder + "/p.yaml:", "").lines().toList();
    }

    private void store(String table, String columns) throws IOException {
        ObjectMapper json = new ObjectMapper();
        Map<String, Object> metadata = Map.of(
                "id",
                table,
                "format",
                Map.of("provider", "parquet"),
                "schemaString",
                StructType.fromDDL(columns).json(),
                "partitionColumns",
                List.of(),
                "configuration",
                Map.of());
        Files.write(
                Files.createDirectories(folder.resolve(table).resolve("_delta_log"))
                        .resolve("0".repeat(20) + ".json"),
                List.of(
                        "{\"protocol\": {\"minReaderVersion\": 1, \"minWriterVersion\": 2}}",
                        json.writeValueAsString(Map.of("metaData", metadata))));
    }

    @Test
    void followsColumnsThroughTheGraph() throws IOException {
        store("old", "id INT, note STRING");
        Invocation valid = validate("""
                  gold: {materialized: "SELECT status, sum(net) total FROM joined WHERE __END_AT IS NULL GROUP BY status"}
                  bronze:
                    streaming: SELECT id, net(amount) net, _rescued_data, _metadata.file_name FROM STREAM(landing)
                    expect: {positive: net(net) > 0}
                  log: {streaming: "SELECT id, _operation, _commit_time, _metadata.offset FROM STREAM(changes)"}
                  feed: {streaming: "SELECT id, _change_type, _commit_version FROM STREAM(CHANGES(orders))"}
                  latest: {apply_changes: {from: feed, keys: id, sequence_by: _commit_version}}
                  bad: {materialized: "SELECT reason, origin.flow, note FROM bronze_quarantine, event_log, delta.`old`, latest"}
                  hourly:
                    streaming: |
                      SELECT window.start, count(*) n FROM STREAM(clicks) WATERMARK ts DELAY OF INTERVAL 1 MINUTE
                      GROUP BY window(ts, '1 hour')
                  raw: {streaming: "SELECT CAST(value AS STRING) v, offset FROM STREAM read_kafka(subscribe => 'x')"}
                views:
                  joined: SELECT * FROM bronze JOIN LIVE.orders USING (id)
                """).exits(0);
        assertThat(valid.err()).isEmpty();
        assertThat(folder.resolve("lake")).doesNotExist();
    }

    @Test
    void reportsEachMistakeOnceWithItsLine() throws IOException {
        assertThat(messages(validate("""
                  a:
                    materialized: |
                      SELECT id,
                        statos
                      FROM orders
                  after_a: {materialized: SELECT nothing FROM a}
                  b:
                    streaming: SELECT * FROM STREAM(landing)
                    expect: {positive: amont > 0}
                    partition_by: day
                  c: {apply_changes: {from: b, keys: id, sequence_by: tss}}
                  d: {materialized: SELECT * FROM v}
                  e: {streaming: SELECT lowr(x) y FROM STREAM(unknown)}
                  f: {apply_changes: {from: landing, keys: idd, sequence_by: amount}}
                views:
                  v: SELECT id + array(1) AS x FROM orders
                sinks:
                  out: {stream: SELECT id FROM STREAM(clicks), keys: city, kafka: {topic: out}}
                """).exits(2)))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .isEqualTo("14: In table 'a': Unknown column `statos`. Did you mean `status`?"),
                        line -> assertThat(line).startsWith("19: ").contains("Did you mean `amount`?"),
                        line -> assertThat(line).startsWith("20: ").contains("no column `day`"),
                        line -> assertThat(line).startsWith("21: ").contains("`tss`"),
                        line -> assertThat(line).startsWith("23: ").contains("Unknown function lowr"),
                        line -> assertThat(line).startsWith("24: ").contains("Did you mean `id`?"),
                        line -> assertThat(line).startsWith("26: In view 'v'").contains("type mismatch"),
                        line -> assertThat(line).startsWith("28: ").contains("no column `city`"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT city, count(*) n FROM STREAM(clicks) GROUP BY city                     | Add a watermark
            SELECT id FROM STREAM(clicks) WATERMARK ts DELAY OF INTERVAL 1 DAY GROUP BY id | watermark's column in GROUP BY
            SELECT * FROM (SELECT id FROM STREAM(clicks)) t(a, b, c)                      | has 3, and its query gives 1
            SELECT a.id FROM STREAM(clicks) a LEFT JOIN STREAM(clicks) b ON a.id = b.id   | Give each stream a watermark
            SELECT id FROM orders WHERE id IN (SELECT id FROM STREAM(clicks))             | not allowed in subquery
            SELECT * FROM STREAM(clicks) ORDER BY ts                                      | Use a materialized view
            SELECT row_number() OVER (ORDER BY ts) n FROM STREAM(clicks)                  | Use a materialized view
            SELECT * FROM STREAM(clicks) c JOIN orders o ON c.id = o.id                   | Two columns are named `id`
            """)
    void refusesWhatAStreamingTableCannotHold(String sql, String expected) throws IOException {
        assertThat(messages(validate("  t: {streaming: \"" + sql + "\"}\n").exits(2)))
                .singleElement()
                .asString()
                .startsWith("11: In table 't'")
                .contains(expected)
                .doesNotContain("DataFrame");
    }

    @Test
    void fitsFlowsToTheirTable() throws IOException {
        assertThat(messages(validate("""
                  a: {materialized: "SELECT id, status FROM orders", schema: id BIGINT}
                  b:
                    flows:
                      one: {append: SELECT id FROM STREAM(clicks)}
                      two: {append: SELECT array(id) id FROM STREAM(clicks)}
                """).exits(2)))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("11: ")
                                .contains("`status`, which table a does not declare"),
                        line -> assertThat(line).startsWith("15: ").contains("cannot widen"));
    }

    @Test
    void saysWhatItCouldNotCheck() throws IOException {
        assertThat(messages(validate("""
                  a: {streaming: SELECT x FROM STREAM(unknown)}
                  b: {materialized: SELECT x FROM customers}
                replicate: {changes: {}}
                """).exits(0)))
                .containsExactly(
                        "12: warning: 'customers' is not declared, and is taken to be a replicated table.",
                        "11: table 'a' is not checked, since the columns of unknown are not known yet.",
                        "12: table 'b' is not checked, since the columns of customers are not known yet.");
    }

    @Test
    void fallsBackOnTheStoredTable() throws IOException {
        store("lake/a", "city STRING");
        assertThat(messages(validate("""
                  a: {streaming: "SELECT city, 1 AS added FROM STREAM(unknown)"}
                  b: {materialized: SELECT added FROM a}
                  c: {materialized: SELECT cty FROM a}
                """).exits(2)))
                .contains(
                        "12: warning: Unknown column `added` so far. The next update of an input may add it.",
                        "13: In table 'c': Unknown column `cty`. Did you mean `city`?");
    }

    @Test
    void connectsToFilesAndDeltaWithoutABroker() throws IOException {
        store("old", "id INT");
        String pipeline = """
                name: shop
                storage: lake
                sources:
                  landing: {files: {path: in, format: json}}
                  old: {delta: {path: old}}
                %s
                tables:
                  a: {streaming: "SELECT id FROM STREAM(%s)"}
                """;
        assertThat(validateWhole(pipeline.formatted("", "old"), "--connect")
                        .exits(0)
                        .out())
                .contains("landing: ready", "old: ready")
                .doesNotContain("broker", "kafka");
        String missing = "  lost: {files: {path: lost, format: json}}\n  plain: {delta: {path: in}}";
        assertThat(validateWhole(pipeline.formatted(missing, "CHANGES(old)"), "--connect")
                        .exits(2)
                        .out())
                .contains(
                        "lost: There is no",
                        "plain: There is no Delta table",
                        "old: Its change feed is read, but is off");
    }
}
