package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.keyed.TableScan;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

class ReplayTest extends Workspace {
    private static String tables(String schema, String check) {
        return """
                  places: {kafka: {topic: $TOPIC, format: json}, schema: "%s"}
                tables:
                  merged:
                    apply_changes: {from: places, keys: id, sequence_by: ts, scd_type: 2, on_bad_record: quarantine}
                    expect: &rules
                      named: {check: "%s", on_violation: quarantine}
                  appended:
                    streaming: SELECT id, upper(city) AS city FROM STREAM(places)
                    on_bad_record: quarantine
                    expect: *rules
                """.formatted(schema, check);
    }

    @Override
    void define(String rest) throws IOException {
        super.define(rest.replace("$TOPIC", topic));
    }

    private List<String> stored(String table, String... columns) {
        TableFolder files = TableFolder.local(folder.resolve("lake").resolve(table));
        Snapshot version = DeltaLog.latest(files).orElseThrow();
        List<String> rows = new ArrayList<>();
        TableScan.read(
                files,
                version,
                row -> rows.add(Stream.of(columns)
                        .map(version.schema()::fieldIndex)
                        .map(i -> String.valueOf(
                                row.isNullAt(i)
                                        ? null
                                        : row.get(
                                                i, version.schema().fields()[i].dataType())))
                        .collect(Collectors.joining(" "))));
        return rows;
    }

    @Test
    void recordsThatNowPassLeaveTheQuarantineOnceAndTheOthersStay() throws IOException {
        define(tables("id INT, city STRING, ts BIGINT", "length(city) > 3"));
        send(
                city(1, "Oslo", 1),
                city(1, "Ulm", 2),
                city(1, "Bern", 3),
                city(2, "Ay", 1),
                city(3, "Rome", 1).replace("3", "5000000000"),
                "{");
        try (Invocation run = silt("run")) {
            awaitStatus("merged", "rows", 2);
            awaitStatus("appended", "rows", 2);
            assertThat(silt("replay", "merged").exits(2).err()).contains("merged is running");
            run.stop().exits(0);
        }

        define(tables("id BIGINT, city STRING, ts BIGINT", "length(city) > 2"));
        for (String table : List.of("merged", "appended")) {
            assertThat(silt("replay", table).exits(0).out())
                    .contains(table + ": 4 replayed, 2 passed, 0 dropped, 2 left in quarantine.");
            assertThat(silt("replay", table).exits(0).out()).contains("2 replayed, 0 passed");
            assertThat(stored(table + "_quarantine", "offset", "rule")).containsExactlyInAnyOrder("3 named", "5 null");
            assertThat(stored(table + "_quarantine", "reason")).anyMatch(reason -> reason.contains("length(city) > 2"));
        }
        send(city(4, "Graz", 1));
        silt("run", "--once").exits(0);

        assertThat(stored("merged", "id", "city", "__START_AT", "__END_AT"))
                .containsExactlyInAnyOrder(
                        "1 Oslo 1 2", "1 Ulm 2 3", "1 Bern 3 null", "5000000000 Rome 1 null", "4 Graz 1 null");
        assertThat(stored("appended", "city")).containsExactlyInAnyOrder("OSLO", "ULM", "BERN", "ROME", "GRAZ");
    }

    @Test
    void aReplayThatDiesAfterTheTablesCommitIsNotRepeated() throws IOException {
        define(tables("id INT, city STRING, ts BIGINT", "length(city) > 3"));
        send(city(1, "Ulm", 1));
        silt("run", "--once").exits(0);
        Path quarantine = folder.resolve("lake/appended_quarantine");
        FileUtils.copyDirectory(quarantine.toFile(), folder.resolve("before").toFile());
        define(tables("id INT, city STRING, ts BIGINT", "true"));
        silt("replay", "appended").exits(0);
        FileUtils.deleteDirectory(quarantine.toFile());
        Files.move(folder.resolve("before"), quarantine);

        assertThat(silt("replay", "appended").exits(0).out()).contains("0 replayed", "0 left");
        assertThat(stored("appended", "city")).containsExactly("ULM");
    }

    @Test
    void itCoversFilesSparksRowsAndViewsAndLeavesAMaterializedViewToItsRefresh() throws IOException {
        String pipeline = """
                  landing: {files: {path: in, format: csv}, schema: "id INT, n INT"}
                views:
                  checked: {sql: SELECT * FROM STREAM(bronze), expect: {v: {check: n <> $A, on_violation: quarantine}}}
                tables:
                  bronze:
                    streaming: SELECT * FROM STREAM(landing)
                    expect: {b: {check: n <> $B, on_violation: quarantine}}
                  silver:
                    streaming: SELECT id, n FROM STREAM(checked)
                    expect: {s: {check: n <> $C, on_violation: quarantine}}
                  latest:
                    apply_changes: {from: bronze, keys: id, sequence_by: n}
                    expect: {l: {check: n <> $C, on_violation: quarantine}}
                  whole:
                    apply_changes: {from_snapshot: landing, keys: id, scd_type: 2}
                    expect: {w: {check: n <> $C, on_violation: quarantine}}
                  gold:
                    materialized: SELECT * FROM bronze
                    expect: {g: {check: n <> 4, on_violation: quarantine}}
                """;
        Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("a.csv"), "id,n\n1,1\n2,2\n3,3\n4,4\n");
        define(pipeline.replace("$A", "1").replace("$B", "2").replace("$C", "3"));
        silt("run", "--once").exits(0);
        Files.writeString(folder.resolve("in/b.csv"), "id,n\n4,4\n");
        silt("run", "--once", "--refresh", "whole").exits(0);
        Files.delete(folder.resolve("in/b.csv"));
        define(pipeline.replaceAll("\\$[ABC]", "0"));

        assertThat(silt("replay", "bronze").exits(0).out()).contains("bronze: 1 replayed, 1 passed");
        assertThat(silt("replay", "silver").exits(0).out())
                .contains("checked (read by silver): 1 replayed, 1 passed", "silver: 1 replayed, 1 passed");
        silt("replay", "latest").exits(0);
        silt("replay", "whole").exits(0);
        assertThat(silt("replay", "gold").exits(0).out()).contains("each refresh");
        assertThat(silt("replay", "checked").exits(0).out()).contains("nothing in quarantine");
        silt("run", "--once").exits(0);
        assertThat(stored("silver", "id")).containsExactlyInAnyOrder("1", "2", "3", "4");
        assertThat(stored("latest", "id")).containsExactlyInAnyOrder("1", "2", "3", "4");
        assertThat(stored("whole", "id", "__END_AT")).containsExactlyInAnyOrder("1 1", "2 1", "3 1", "4 null");
    }
}
