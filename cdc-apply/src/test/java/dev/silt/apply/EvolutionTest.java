package dev.silt.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.apply.write.OpenMode;
import dev.silt.core.change.Operation;
import dev.silt.core.error.UserError;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.storage.TableFolder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvolutionTest {
    @TempDir
    Path folder;

    @Test
    void columnsAndKeysGrowUnderAHistoryEvenWithinABatch() {
        try (Rig rig = Rig.of(folder, "id INT, v INT", "from: log, keys: id, scd_type: 2")) {
            rig.logged(Operation.UPSERT, 1, 1, 10)
                    .logged(Operation.UPSERT, 1, 2, 20)
                    .commit()
                    .stop();
            rig.columns("id INT, v BIGINT, note STRING");
            rig.logged(Operation.UPSERT, 2, 1, 10L, null)
                    .logged(Operation.UPSERT, 3, 1, 1L << 40, "x")
                    .commit()
                    .logged(Operation.DELETE, 4, 2);
            rig.columns("id BIGINT, v INT");
            rig.logged(Operation.UPSERT, 5, 1L, 12).commit();
            assertThat(rig.rows())
                    .containsExactlyInAnyOrder(
                            "1 10 null 1 3", "1 1099511627776 x 3 5", "1 12 null 5 null", "2 20 null 1 4");
            assertThat(DeltaLog.latest(TableFolder.local(rig.path()))
                            .orElseThrow()
                            .schema()
                            .fieldNames())
                    .containsExactly("id", "v", "note", "__START_AT", "__END_AT", "__cdc");
        }
    }

    @Test
    void incompatibleTypeStopsTheTableWithTheRemedy() {
        try (Rig rig = Rig.of(folder, "id INT, v INT", "from: log, keys: id")) {
            rig.logged(Operation.UPSERT, 1, 1, 10).commit().columns("id INT, v STRING");
            assertThatThrownBy(() -> rig.logged(Operation.UPSERT, 2, 1, "x").commit())
                    .hasMessageContainingAll("offset 1", "Column v", "select");
            assertThat(rig.rows()).containsExactly("1 10");
        }
    }

    @ParameterizedTest
    @CsvSource({"9, 10, ts", "10, 9, ts", "9.5, 10.25, ts", "9, 10, '[id, ts]'", "9, 10, '\"struct(id, ts)\"'"})
    void numbersAsTextOfTwoLengthsStopTheTableEvenAfterARestart(String first, String second, String sequence) {
        try (Rig rig = Rig.of(folder, "id INT, ts STRING", "from: log, keys: id, sequence_by: " + sequence)) {
            rig.row(1, first).commit().stop().loseState();
            assertThatThrownBy(() -> rig.row(1, second).commit())
                    .hasMessageContainingAll("offset 1", "ts", "is text", "10 comes before 9");
            assertThat(rig.rows()).containsExactly("1 " + first);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "09, 10, ts",
        "9.25, 9.5, ts",
        "0, 1700, ts",
        "2024-01-01, 2024-01-01T10, ts",
        "10, 9a, ts",
        "1.0.9, 10.0.0, ts",
        "2024010112, 20240102, CAST(ts AS STRING)"
    })
    void otherTextIsASequence(String earlier, String later, String sequence) {
        try (Rig rig = Rig.of(folder, "id INT, ts STRING", "from: log, keys: id, sequence_by: " + sequence)) {
            assertThat(rig.row(1, later)
                            .commit()
                            .stop()
                            .row(1, earlier)
                            .commit()
                            .rows())
                    .containsExactly("1 " + later);
        }
    }

    @Test
    void nameThatNeedsForbiddenMappingIsReportedWithItsRecord() {
        String unmapped = "properties: {delta.columnMapping.mode: none}, apply_changes: {from: log, keys: id%s}";
        try (Rig rig = new Rig(folder, "id INT, `first name` STRING", unmapped.formatted(""))) {
            assertThatThrownBy(() -> rig.logged(Operation.UPSERT, 1, 1, "x").commit())
                    .hasMessageContainingAll("offset 0", "first name", "renamed_columns");
            rig.define(unmapped.formatted(", renamed_columns: {first name: first_name}"));
            assertThat(rig.commit().rows()).containsExactly("1 x");
        }
    }

    @Test
    void newColumnsFailOrAreIgnoredOnRequest() {
        try (Rig rig = Rig.of(folder, "id INT, s STRUCT<a: INT>", "from: log, keys: id, on_new_column: fail")) {
            rig.logged(Operation.UPSERT, 1, 1, Rig.struct(1))
                    .commit()
                    .columns("id INT, s STRUCT<a: INT, b: INT>, extra INT");
            assertThatThrownBy(() -> rig.logged(Operation.UPSERT, 2, 1, Rig.struct(2, 3), 4)
                            .commit())
                    .hasMessageContaining("on_new_column");
            rig.define("apply_changes: {from: log, keys: id, on_new_column: ignore}");
            assertThat(rig.commit().rows()).containsExactly("1 {2}");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "apply_changes: {from: rows, keys: v, sequence_by: seq} | has the keys [id]",
                "apply_changes: {from: rows, keys: id, sequence_by: seq, scd_type: 2} | SCD type 1",
                "apply_changes: {from: rows, keys: id, sequence_by: string(seq)} | sequenced by int",
                "apply_changes: {from: log, keys: id} | sequenced by int",
                "partition_by: v, apply_changes: {from: rows, keys: id, sequence_by: seq} | partitioned by []"
            })
    void changeOfMeaningNeedsAFullRefresh(String changed, String expected) {
        try (Rig rig = Rig.of(folder, "id INT, v INT, seq INT", "from: rows, keys: id, sequence_by: seq")) {
            rig.row(1, 1, 1).commit().stop().define(changed);
            assertThatThrownBy(() -> rig.row(2, 2, 2).commit())
                    .isInstanceOf(UserError.class)
                    .hasMessageContainingAll(expected, "--full-refresh");
            rig.start(OpenMode.FULL_REFRESH);
            assertThat(rig.commit().stop().rows())
                    .map(row -> row.substring(0, 5))
                    .containsExactlyInAnyOrder("1 1 1", "2 2 2");
        }
    }
}
