package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.silt.core.storage.StoragePath;
import dev.silt.table.storage.Minio;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

class SparkClusterTest extends GraphWorkspace {
    private StoragePath lake;

    @Test
    void everyKindOfFlowRunsOnAClusterAndOutlivesItsRestart() throws Exception {
        lake = Minio.shared().newBucket().resolve("lake");
        Map<String, String> hadoop = new HashMap<>(lake.hadoop());
        hadoop.put(
                "fs.s3a.aws.credentials.provider",
                "software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider");
        Path jar = packFunction();
        try (StandaloneCluster cluster = new StandaloneCluster(folder.resolve("spark"))) {
            cluster.start();
            Files.writeString(file, """
                    name: test
                    storage: %s
                    hadoop: %s
                    http: {port: 0}
                    spark:
                      master: %s
                      jars: shout.jar
                      properties: {spark.scheduler.maxRegisteredResourcesWaitingTime: 15s}
                    functions: {shout: {class: Shout}}
                    sources:
                      landing: {files: {path: landing, format: csv}, schema: "id INT, city STRING, ts BIGINT"}
                    tables:
                      moves: {streaming: SELECT * FROM STREAM(landing)}
                      loud:
                        streaming: SELECT id, shout(city) AS city, ts FROM STREAM(moves)
                        expect: {known: {check: "shout(city) <> 'NOWHERE!!'", on_violation: quarantine}}
                      seen: {streaming: SELECT DISTINCT id FROM STREAM(moves)}
                      people: {apply_changes: {from: loud, keys: id, sequence_by: ts}}
                      sizes: {materialized: "SELECT city, count(*) AS n FROM people GROUP BY city", incremental: require}
                    """.formatted(lake, new JsonMapper().writeValueAsString(hadoop), cluster.url()));
            land("landing/1.csv", "id,city,ts", "1,Oslo,1", "2,Oslo,1", "2,Bern,2", "3,nowhere,1");
            ProcessBuilder command = runAsProcess();
            command.environment()
                    .putAll(Map.of(
                            "SPARK_LOCAL_IP",
                            "127.0.0.1",
                            "AWS_ACCESS_KEY_ID",
                            hadoop.get("fs.s3a.access.key"),
                            "AWS_SECRET_ACCESS_KEY",
                            Minio.SECRET));
            Process silt = command.start();
            try {
                awaitTables(List.of("1", "2", "3"), List.of("BERN! 1", "OSLO! 1"));
                assertThat(cluster.workersUsed()).isEqualTo(2);

                // The new executors can have the function only from Silt, and the state only from the storage.
                Files.delete(jar);
                Files.move(folder.resolve(".silt"), folder.resolve("lost"));
                cluster.close();
                cluster.start();
                land("landing/2.csv", "id,city,ts", "1,Bern,3", "4,Rome,3", "4,Oslo,2");
                awaitTables(List.of("1", "2", "3", "4"), List.of("BERN! 2", "ROME! 1"));
            } finally {
                silt.destroyForcibly().waitFor();
            }
        }
        assertThat(stored("loud", "id")).containsExactly("1", "1", "2", "2", "4", "4");
        assertThat(folder.resolve("err"))
                .content()
                .contains("has given no executor")
                .doesNotContain(Minio.SECRET);
    }

    @Override
    TableFolder folderOf(String table) {
        return TableFolder.at(lake.resolve(table));
    }

    private void awaitTables(List<String> seen, List<String> sizes) {
        Invocation.eventually(() -> {
            String log = Files.readString(folder.resolve("err"));
            assertThat(stored("seen", "id")).as(log).isEqualTo(seen);
            assertThat(stored("sizes", "city", "n")).as(log).isEqualTo(sizes);
        });
    }

    /** A class that is on nobody's class path. */
    private Path packFunction() throws IOException {
        land("Shout.java", """
                public class Shout implements org.apache.spark.sql.api.java.UDF1<String, String> {
                    public String call(String text) { return text.toUpperCase() + "!"; }
                }""");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                folder.resolve("Shout.java").toString()))
                .isZero();
        Path jar = folder.resolve("shout.jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new ZipEntry("Shout.class"));
            Files.copy(folder.resolve("Shout.class"), out);
        }
        return jar;
    }
}
