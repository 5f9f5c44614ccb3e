package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Pipelines as they are written for Delta Live Tables, run to their rows. */
class DialectRunTest extends GraphWorkspace {
    private void defineSql(String sql) throws IOException {
        Files.writeString(folder.resolve("pipeline.sql"), sql);
        define("include: pipeline.sql\n");
    }

    @Test
    void theDocumentedChangesGiveTheDocumentedTables() throws IOException {
        defineSql("""
                CREATE OR REFRESH STREAMING TABLE raw
                TBLPROPERTIES (delta.autoOptimize.optimizeWrite = true, 'delta.columnMapping.mode' = 'name')
                AS SELECT value::string:userId::int, value::string:who.NAME AS name, value::string AS body
                FROM STREAM read_kafka(subscribe => '%s', startingOffsets => 'earliest');

                CREATE TEMPORARY STREAMING LIVE VIEW users (CONSTRAINT keyed EXPECT (userId IS NOT NULL) ON VIOLATION DROP ROW)
                AS SELECT userId, name, body:city, body:op, body:seq::int FROM STREAM(LIVE.raw);

                CREATE OR REFRESH STREAMING TABLE history;
                APPLY CHANGES INTO LIVE.history FROM STREAM(LIVE.users) KEYS (userId) APPLY AS DELETE WHEN op = "DELETE"
                SEQUENCE BY seq COLUMNS * EXCEPT (op, seq) STORED AS SCD TYPE 2;

                CREATE MATERIALIZED VIEW visits AS SELECT body:city, count(*) AS n FROM raw WHERE body:op = 'UPDATE' GROUP BY body:city;
                """.formatted(topic));
        String change = "{\"userId\": %s, \"who\": {\"name\": \"%s\"}, \"city\": \"%s\", \"op\": \"%s\", \"seq\": %d}";
        send(
                change.formatted(1, "Ada", "Oslo", "INSERT", 1),
                change.formatted(1, "", "", "DELETE", 6),
                change.formatted(2, "Bo", "Lima", "UPDATE", 2),
                change.formatted(null, "Cy", "Rome", "INSERT", 2),
                change.formatted(1, "Ada", "Lima", "UPDATE", 5));
        silt("validate").exits(0);
        update().exits(0);

        assertThat(stored("history", "userId", "name", "city", "__START_AT", "__END_AT"))
                .containsExactly("1 Ada Lima 5 6", "1 Ada Oslo 1 5", "2 Bo Lima 2 null");
        assertThat(stored("visits", "city", "n")).containsExactly("Lima 2");
        assertThat(rows("SELECT max(body:who.name) FROM raw")).containsExactly("Cy");
    }

    @Test
    void aJoinOfFilesKeepsTheRescuedValuesOfEach() throws IOException {
        defineSql("""
                CREATE STREAMING TABLE joined AS SELECT * FROM STREAM read_files('orders', format => 'json', schema => 'id INT')
                JOIN read_files('names', format => 'csv', header => true, schema => 'id INT, age INT', mode => 'PERMISSIVE') USING (id);
                CREATE STREAMING TABLE renamed AS SELECT id, odd:note FROM cloud_files('orders', 'json',
                  map('schema', 'id INT', 'rescuedDataColumn', 'odd', 'cloudFiles.maxFilesPerTrigger', '1'));
                """);
        land("orders/1.json", "{\"id\": 1, \"note\": \"new\"}");
        land("names/1.csv", "id,age", "1,old");
        silt("validate").exits(0);
        update().exits(0);

        assertThat(stored("joined", "id", "_rescued_data", "_rescued_data_2"))
                .containsExactly(
                        "1 {\"note\":\"new\",\"_file_path\":\"1.json\"} {\"age\":\"old\",\"_file_path\":\"1.csv\"}");
        assertThat(stored("renamed", "id", "note")).containsExactly("1 new");
    }

    @Test
    void aLongFileThatBreaksARuleAtItsEndCommitsNothing() throws IOException {
        defineSql("""
                CREATE STREAMING TABLE bronze (CONSTRAINT small EXPECT (n < 39999) ON VIOLATION FAIL UPDATE)
                AS SELECT * FROM STREAM read_files('in', format => 'json')""");
        land(
                "in/1.json",
                IntStream.range(0, 40_000).mapToObj(n -> "{\"n\":" + n + "}").toArray(String[]::new));
        update().exits(1);
        assertThat(stored("bronze", "n")).isEmpty();

        land(
                "in/1.json",
                IntStream.range(0, 39_999).mapToObj(n -> "{\"n\":" + n + "}").toArray(String[]::new));
        update().exits(0);
        assertThat(stored("bronze", "n")).hasSize(39_999);
    }
}
