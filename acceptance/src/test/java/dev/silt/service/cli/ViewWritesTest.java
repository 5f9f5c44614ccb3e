package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ViewWritesTest extends GraphWorkspace {
    @Test
    void sqlChangesNoRowOfAMaterializedView() throws IOException {
        defineOffline("""
                sources: {landing: {files: {path: landing, format: json}, schema: "id INT, v INT"}}
                tables:
                  log: {streaming: SELECT * FROM STREAM(landing)}
                  Copy: {materialized: SELECT * FROM log, partition_by: v}
                """);
        land("landing/1.json", "{\"id\": 1, \"v\": 1}");
        update().exits(0);
        land("landing/2.json", "{\"id\": 2, \"v\": 1}");
        update().exits(0);
        long version = versionOf("Copy");
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("lake/Copy"));
        List<String> statements = new ArrayList<>(List.of(
                "BEGIN DELETE FROM copy; END",
                "EXECUTE IMMEDIATE 'UPDATE copy SET id = 2'",
                "INSERT OVERWRITE DIRECTORY '" + link + "' USING parquet SELECT 1"));
        for (String target : List.of("copy", "delta.`" + link + "`")) {
            Stream.of(
                            "INSERT INTO %s (id, v) VALUES (2, 2)",
                            "INSERT OVERWRITE %s SELECT * FROM log",
                            "INSERT INTO %s REPLACE WHERE v = 1 SELECT * FROM log",
                            "UPDATE %s SET id = 2",
                            "DELETE FROM %s WHERE id = 9",
                            "MERGE INTO %s t USING log s ON t.id = s.id WHEN MATCHED THEN DELETE",
                            "TRUNCATE TABLE %s",
                            "RESTORE TABLE %s TO VERSION AS OF 0",
                            "CREATE OR REPLACE TABLE %s USING delta AS SELECT 1 AS id",
                            "REPLACE TABLE %s (id INT) USING delta",
                            "CREATE OR REPLACE TABLE %s SHALLOW CLONE log")
                    .forEach(statement -> statements.add(statement.replace("%s", target)));
        }
        assertThat(statements)
                .allSatisfy(statement -> assertThat(
                                silt("sql", statement, "--write").exits(2).err())
                        .as(statement)
                        .contains("Copy is a materialized view", "--full-refresh Copy"));
        assertThat(versionOf("Copy")).isEqualTo(version);

        silt("sql", "INSERT INTO log SELECT * FROM copy", "--write").exits(0);
        assertThat(stored("log", "id")).containsExactly("1", "1", "2", "2");
    }
}
