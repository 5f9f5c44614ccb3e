package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.silt.core.storage.StoragePath;
import dev.silt.table.keyed.Bags;
import dev.silt.table.storage.Minio;
import dev.silt.table.storage.StoreProxy;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** Whole pipelines whose tables and sources are in MinIO. */
class ObjectStorageTest extends ClockedWorkspace {
    private static final String ONE = "tables: {one: {materialized: SELECT 1 AS one}}";

    private StoragePath bucket;

    @Test
    void everyKindOfTableGoesOnWithoutTheCache() throws IOException {
        defineIn(Minio.shared().newBucket(), """
                kafka: {bootstrap_servers: "%s"}
                sources:
                  cities: {kafka: {topic: %s, format: json}, schema: "id INT, city STRING, ts BIGINT"}
                  landing: {files: {path: "BUCKET/landing", format: csv, glob: "*.csv"}, schema: "id INT, ts BIGINT"}
                tables:
                  towns: {apply_changes: %s}, partition_by: city}
                  sizes: {materialized: "SELECT city, max(ts) AS ts FROM towns GROUP BY city", incremental: require}
                  clicks: {streaming: "SELECT id, timestamp_seconds(ts) AS at FROM STREAM(landing)"}
                  firsts: {streaming: "SELECT DISTINCT id, at FROM STREAM(clicks) WATERMARK at DELAY OF INTERVAL 1 HOUR"}
                spark: {properties: {spark.sql.shuffle.partitions: 1}}
                """.formatted(broker.address(), topic, FROM_CITIES));
        send(city(1, "New York", 1), city(2, "New York", 2), city(3, "Oslo", 3));
        upload("landing/1.csv", "id,ts\n1,10\n1,10\n2,20\n");
        upload("landing/_hidden/2.csv", "id,ts\n7,10\n");
        upload("landing/notes.txt", "id,ts\n8,10\n");
        update().exits(0);

        PathUtils.deleteDirectory(folder.resolve(".silt"));
        send(city(2, "Oslo", 4));
        upload("landing/day/2.csv", "id,ts\n2,20\n3,30\n");
        update().exits(0);

        silt("sql", "--write", "DELETE FROM clicks WHERE id = 3").exits(0);
        assertThat(rows("""
                        SELECT concat_ws(' ', city, ts) FROM sizes
                        UNION ALL SELECT 'first ' || id FROM firsts
                        UNION ALL SELECT 'clicks ' || count(*) FROM clicks
                        UNION ALL SELECT 'towns ' || count(*) FROM towns"""))
                .map(line -> line.replace("\"", ""))
                .containsExactlyInAnyOrder(
                        "New York 1", "Oslo 4", "first 1", "first 2", "first 3", "clicks 4", "towns 3");
        assertThat(status("sizes").get("technique").asText()).isIn("merge", "partition");
        assertThat(silt("sql", "--write", "DELETE FROM sizes").exits(2).err()).contains("materialized view");
    }

    @Test
    void localTablesReadDeltaAndParquetFromTheStore() throws IOException {
        defineIn(Minio.shared().newBucket(), "tables: {old: {materialized: SELECT 7 AS id}}");
        update().exits(0);
        defineOffline(settings("""
                sources: {old: {delta: {path: "BUCKET/lake/old"}}}
                tables:
                  copy: {streaming: SELECT * FROM STREAM(old)}
                  parts: {streaming: "SELECT id, _metadata.file_path AS path FROM STREAM(parquet.`BUCKET/lake/old`)"}
                """));
        silt("validate", "--connect").exits(0);
        update().exits(0);
        assertThat(stored("copy", "id")).containsExactly("7");
        assertThat(stored("parts", "id", "path")).singleElement().asString().startsWith("7 " + bucket + "/lake/old/");
    }

    @Test
    void aStoreThatLetsASecondWriterInIsRefusedAtStart() throws IOException {
        try (StoreProxy proxy = new StoreProxy()) {
            proxy.dropsCondition = true;
            defineIn(Minio.shared().newBucketBehind(proxy), ONE);
            silt("validate").exits(0);
            silt("graph").exits(0);
            assertThat(proxy.requests).isEmpty();
            assertThat(update().exits(2).err()).contains("let two writers create one file", "If-None-Match");
            assertThat(TableFolder.at(bucket).list("")).isEmpty();
        }
    }

    @Test
    void aWrongKeyOrBucketIsExplained() throws IOException {
        defineIn(Minio.shared().newBucket(), ONE);
        String right = Files.readString(file);
        Files.writeString(file, right.replace(Minio.SECRET, "another-secret"));
        assertThat(update().exits(2).err())
                .contains("403", "credentials under 'hadoop'")
                .doesNotContain("another-secret");
        Files.writeString(file, right.replace(bucket.name(), "absent"));
        assertThat(silt("sql", "SELECT * FROM one").exits(2).err()).contains("s3a://absent/lake", "bucket exists");
    }

    @Test
    void aRefusedReadDoesNotPassForATableWithoutRows() throws IOException {
        try (StoreProxy proxy = new StoreProxy()) {
            defineIn(Minio.shared().newBucketBehind(proxy), LOG.replace("path: landing", "path: BUCKET/landing"));
            upload("landing/1.json", "{\"id\": 1}");
            update().exits(0);
            TableFolder.at(bucket).delete("landing/1.json");

            BooleanSupplier refused = () -> true;
            for (int passed = 0; refused.getAsBoolean(); passed++) {
                refused = proxy.refuseRead("/log/", passed);
                assertThat(update("--full-refresh", "log").exits(2).err())
                        .contains(refused.getAsBoolean() ? "object store failed" : "no longer holds");
            }
        }
    }

    @Test
    void aRunOutlastsAnOutageAndSaysWhatToCheck() throws IOException {
        try (StoreProxy proxy = new StoreProxy()) {
            defineIn(Minio.shared().newBucketBehind(proxy), "http: {port: 0}\n" + LOG);
            landRow(1);
            try (Invocation run = silt("run")) {
                URI overview = URI.create(run.wordAfter("The web page is at")).resolve("api/overview");
                awaitStatus("log", "rows", 1);
                proxy.refuses = request -> true;
                landRow(2);
                run.wordAfter("Z The object store failed");
                run.wordAfter("log is opened again in 4 s");
                assertThat(parse(get(overview).body()).findValuesAsText("remedy"))
                        .singleElement()
                        .asString()
                        .contains("the store is up");
                proxy.refuses = request -> false;
                awaitStatus("log", "rows", 2);
                assertThat(run.stop().exits(0).err())
                        .containsOnlyOnce("Z The object store failed")
                        .doesNotContain(": software.amazon");
            }
        }
    }

    @Test
    void aTriggerKeepsAViewWithHelperTablesAndThePageShowsIt() throws IOException {
        defineIn(Minio.shared().newBucket(), """
                http: {port: 0}
                trigger: {file_arrival: landing}
                sources: {landing: {files: {path: "BUCKET/landing", format: csv}, schema: "id INT, city STRING, ts INT"}}
                tables:
                  towns: {apply_changes: {from: landing, keys: id, sequence_by: ts}}
                  sizes:
                    materialized: SELECT n, count(*) AS cities FROM (SELECT count(*) AS n FROM towns GROUP BY city) GROUP BY n
                    incremental: require
                  latest: {materialized: SELECT max(ts) AS ts FROM towns}
                spark: {properties: {spark.sql.shuffle.partitions: 1}}
                """);
        upload("landing/1.csv", "id,city,ts\n1,Oslo,1\n2,Oslo,1\n3,Lima,1\n4,Rome,1\n");
        try (Invocation run = silt("run")) {
            URI page = URI.create(run.wordAfter("The web page is at"));
            awaitUpdates(run, 1);
            upload("landing/2.csv", "id,city,ts\n4,Lima,2\n5,Rome,2\n");
            awaitUpdates(run, 2);
            JsonNode sizes =
                    parse(get(page.resolve("api/details?id=table/sizes")).body());
            assertThat(sizes.at("/stored/rows").asLong()).as("%s", sizes).isEqualTo(2);
            assertThat(sizes.at("/refresh/technique").asText()).isEqualTo("merge");
            assertThat(parse(get(page.resolve("api/charts?id=table/towns")).body())
                            .get("rows")
                            .valueStream())
                    .anyMatch(rows -> rows.asLong() > 0);
            assertThat(get(page.resolve("api/events")).body())
                    .contains("planning_information")
                    .doesNotContain(Minio.SECRET);
            run.stop().exits(0);
        }
        assertThat(rows("SELECT n, cities FROM sizes")).containsExactlyInAnyOrder("2,2", "1,1");
        assertThat(pathsIn("lake/sizes/_silt")).contains("refresh.json", "_delta_log");
        assertThat(pathsIn("lake/latest/_silt")).contains("costs.json");
        try (Invocation run = silt("run")) {
            awaitUpdates(run, 0);
        }

        // Another query has other helper tables, and the old ones go.
        String helpers =
                Bags.helpersIn(TableFolder.at(bucket.resolve("lake/sizes"))).get(0);
        Files.writeString(file, Files.readString(file).replace("GROUP BY city", "WHERE id > 1 GROUP BY city"));
        update().exits(0);
        assertThat(rows("SELECT n, cities FROM sizes")).containsExactlyInAnyOrder("2,1", "1,2");
        assertThat(pathsIn("lake/sizes/_silt")).contains("_delta_log").doesNotContain(helpers);
    }

    @Test
    void anErasedValueIsInNoObject() throws IOException {
        defineIn(Minio.shared().newBucket(), """
                sources: {landing: {files: {path: landing, format: csv}, schema: "id INT, city STRING, ts INT"}}
                tables: {towns: {apply_changes: {from: landing, keys: id, sequence_by: ts}, partition_by: city}}
                """);
        land("landing/1.csv", "id,city,ts", "1,Oslo,1", "2,Atlantis,1");
        update().exits(0);
        assertThat(objectsWith("Atlantis")).isNotEmpty();
        silt("erase", "towns", "--where", "id = 2").exits(0);
        assertThat(objectsWith("Atlantis")).isEmpty();
        assertThat(status("towns").get("rows").asLong()).isEqualTo(1);
        // An empty folder would be an object too.
        assertThat(TableFolder.at(bucket).list("lake/towns"))
                .contains("city=Oslo")
                .doesNotContain("city=Atlantis");
    }

    private List<String> objectsWith(String text) throws IOException {
        Path copy = Files.createTempDirectory(folder, "copy");
        for (String path : pathsIn("lake").lines().toList()) {
            TableFolder.local(copy)
                    .put(path, TableFolder.at(bucket).read("lake/" + path).orElseThrow());
        }
        return FileSearch.find(text, copy);
    }

    private String pathsIn(String place) throws IOException {
        StringJoiner paths = new StringJoiner("\n");
        TableFolder.at(bucket.resolve(place)).forEachFile((path, status) -> paths.add(path));
        return paths.toString();
    }

    @Test
    void localStorageLoadsNoConnector() throws IOException {
        defineOffline(LOG + "  total: {materialized: SELECT sum(id) AS n FROM log}");
        landRow(1);
        ProcessBuilder command = runAsProcess();
        command.command().add(1, "-verbose:class");
        command.command().add("--once");
        Process run = command.start();
        try {
            assertThat(run.onExit()).succeedsWithin(Invocation.PATIENCE);
        } finally {
            run.destroyForcibly();
        }
        assertThat(stored("total", "n")).containsExactly("1");
        assertThat(Files.readAllLines(folder.resolve("out")))
                .anyMatch(line -> line.contains(" org.apache.hadoop.fs.FileSystem "))
                .filteredOn(line -> line.contains(" software.amazon.") || line.contains(" org.apache.hadoop.fs.s3a."))
                .isEmpty();
    }

    private void defineIn(StoragePath newBucket, String rest) throws IOException {
        bucket = newBucket;
        Files.writeString(file, "name: test\n" + settings("storage: BUCKET/lake\n" + rest));
    }

    private String settings(String rest) throws IOException {
        return "hadoop: " + new JsonMapper().writeValueAsString(bucket.hadoop()) + "\n"
                + rest.replace("BUCKET", bucket.text());
    }

    private void upload(String path, String text) throws IOException {
        TableFolder.at(bucket).put(path, text.getBytes(StandardCharsets.UTF_8));
    }
}
