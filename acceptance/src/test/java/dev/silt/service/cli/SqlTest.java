package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SqlTest extends Workspace {
    @BeforeEach
    void defineTable() throws IOException {
        define("tables: {towns: {properties: {delta.enableChangeDataFeed: true}, apply_changes: $CITIES}}}");
    }

    @Test
    void readsHistoryAndWritesOnlyWhenAllowed() throws IOException {
        long version = moveFromOsloToBergen();

        for (String write : List.of(
                "DELETE FROM towns",
                "VACUUM towns",
                "INSERT INTO towns SELECT * FROM towns",
                "CREATE TABLE copy SHALLOW CLONE towns",
                "EXECUTE IMMEDIATE 'DELETE FROM towns'",
                "BEGIN UPDATE towns SET city = 'x'; END")) {
            assertThat(silt("sql", write).exits(2).err()).contains("--write");
        }
        assertThat(rows("""
                SELECT 'then', city FROM towns VERSION AS OF %d
                UNION ALL SELECT _change_type, city FROM table_changes('towns', %d)
                """.formatted(version, version + 1)))
                .containsExactlyInAnyOrder("then,Oslo", "update_preimage,Oslo", "update_postimage,Bergen");
        assertThat(rows("DESCRIBE HISTORY towns")).hasSizeGreaterThan(1);

        assertThat(silt("sql", "DELETE FROM towns", "--write", "--format", "jsonl")
                        .exits(0)
                        .out())
                .contains("\"num_affected_rows\":1");
        assertThat(silt("sql", "DROP TABLE towns", "--write").exits(2).err()).contains("cannot drop");
    }

    @Test
    void aPlainQueryGivesWhatDeltasOwnReaderGives() throws IOException {
        define("""
                tables:
                  towns:
                    partition_by: [day]
                    apply_changes:
                      {from: cities, keys: id, sequence_by: ts, scd_type: 2,
                       select: {id: id, ts: ts, day: "date_add(DATE '2026-01-01', id % 2)", a name: "struct(city, array(ts) AS seen)"}}
                """);
        send(city(1, "Oslo", 1), city(2, "Rome", 1), city(3, "Bern", 1));
        silt("run", "--once").exits(0);
        send(city(1, "Bergen", 2));
        silt("run", "--once").exits(0);
        long version = status("towns").get("version").asLong();

        String query =
                "WITH all_rows AS (SELECT * FROM %1$s) SELECT * FROM all_rows WHERE id IN (SELECT id FROM %1$s) ORDER BY id, ts";
        assertThat(rows(query.formatted("Towns")))
                .hasSize(4)
                .isEqualTo(rows(query.formatted("towns VERSION AS OF " + version)));
    }

    @Test
    void anyPartOfAQueryMayAskForMoreThanThePresentRows() throws IOException {
        String then = Long.toString(moveFromOsloToBergen());

        for (String query : List.of(
                "WITH old AS (SELECT city FROM towns VERSION AS OF $THEN) SELECT * FROM old",
                "SELECT (SELECT max(city) FROM towns WITH (versionAsOf = $THEN)) FROM towns",
                "SELECT 'Oslo' FROM towns WHERE _metadata.file_size > 0",
                "SELECT 'Oslo' FROM default.towns",
                "SELECT 'Oslo' FROM towns WHERE default.towns.id = 1")) {
            assertThat(rows(query.replace("$THEN", then))).as(query).containsExactly("Oslo");
        }
    }

    @Test
    void printsEachFormat() {
        String query =
                "SELECT -1 AS n, CAST(NULL AS STRING) AS n, '=1,\"2\"' AS `a.b`, '' AS e, TIMESTAMP '2026-01-02 03:04:05.000006+01:00' AS t, array(1, NULL) AS l";
        assertThat(silt("sql", query, "--format", "jsonl").exits(0).out())
                .isEqualTo(
                        "{\"n\":-1,\"n\":null,\"a.b\":\"=1,\\\"2\\\"\",\"e\":\"\",\"t\":\"2026-01-02T02:04:05.000006Z\",\"l\":[1,null]}\n");
        assertThat(silt("sql", query, "--format", "csv").exits(0).out())
                .isEqualTo("n,n,a.b,e,t,l\n-1,,\"'=1,\"\"2\"\"\",\"\",2026-01-02 02:04:05.000006,\"[1,null]\"\n");
        Invocation table =
                silt("sql", "SELECT id, 'a\\nb' AS text FROM range(2000)").exits(0);
        assertThat(table.out())
                .startsWith("id   text\n---  ------\n0    a\\x0ab\n")
                .hasLineCount(1_002);
        assertThat(table.err()).contains("first 1000 rows");
        assertThat(silt("sql", "EXPLAIN SELECT 1").exits(0).out().lines()).contains("== Physical Plan ==");
    }

    @Test
    void aWrongQueryGetsItsReason() {
        assertThat(silt("sql", "SELECT * FROM towns").exits(2).err()).contains("Nothing has been written to towns yet");
        assertThat(silt("sql", "SELEC 1").exits(2).err()).contains("SELEC");
        assertThat(silt("sql", "SELECT 1 / id FROM range(1)").exits(2).err()).contains("DIVIDE_BY_ZERO");
    }

    /** Returns the version that still has Oslo. */
    private long moveFromOsloToBergen() throws IOException {
        send(city(1, "Oslo", 1));
        silt("run", "--once").exits(0);
        long version = status("towns").get("version").asLong();
        send(city(1, "Bergen", 2));
        silt("run", "--once").exits(0);
        return version;
    }
}
