package dev.silt.table.log;

import static dev.silt.table.log.TestTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.SharedSpark;
import dev.silt.table.upkeep.LogUpkeep;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Silt commits, read by delta-spark and Kernel. */
class OtherReadersTests {
    @TempDir
    Path root;

    @Test
    void vectorsAndChangeFilesReadTheSameEverywhere() throws IOException {
        TestTable table = new TestTable(root.resolve("a table"));
        DataFile first = table.file(1, 2, 3);
        DataFile second = table.file(4, 5, 6);
        table.log.commit(TestTable.create(Map.of(TableProperties.CHANGE_FEED, "true"))
                .add(first, true)
                .add(second, true));
        table.delete(0, first, second);
        table.delete(2, second);
        DataFile changes = table.file(
                "_change_data/",
                Map.of(),
                TestTable.IDS.add("_change_type", DataTypes.StringType),
                List.of(row(7L, UTF8String.fromString("update_postimage"))));
        table.log.commit(new Commit("MERGE")
                .add(table.file(7), true)
                .changeFile(changes.path(), Map.of(), changes.size())
                .metric("rows", 1));

        table.assertEveryReaderSees(3, 2L, 3L, 5L, 7L);
        assertThat(table.sql("SELECT count(*), min(id) FROM %s"))
                .map(Row::toString)
                .containsExactly("[4,2]");
        assertThat(SharedSpark.session()
                        .read()
                        .format("delta")
                        .option("readChangeFeed", true)
                        .option("startingVersion", 1)
                        .load(table.root.toString())
                        .select("_commit_version", "_change_type", "id")
                        .collectAsList())
                .map(Row::toString)
                .containsExactlyInAnyOrder("[1,delete,1]", "[1,delete,4]", "[2,delete,6]", "[3,update_postimage,7]");
        Row newest = table.sql("DESCRIBE HISTORY %s LIMIT 1").get(0);
        assertThat(newest.getJavaMap(newest.fieldIndex("operationMetrics"))).containsEntry("rows", "1");
    }

    @Test
    void widenedColumnsReadFromOldFiles() throws IOException {
        TestTable table = new TestTable(root);
        StructType narrow = StructType.fromDDL("id BIGINT, n INT, d DATE, s STRUCT<f: FLOAT>, a ARRAY<SMALLINT>");
        StructType wide = StructType.fromDDL(
                "id BIGINT, n DECIMAL(12,2), d TIMESTAMP_NTZ, s STRUCT<f: DOUBLE, g: INT>, a ARRAY<BIGINT>, x STRING");
        InternalRow old = row(1L, 7, 1, row(1.5f), new GenericArrayData(new Object[] {(short) 3}));
        table.log.commit(TestTable.define(narrow, Map.of()).add(table.file("", Map.of(), narrow, List.of(old)), true));
        table.log.commit(TestTable.define(wide, Map.of()));

        table.assertEveryReaderSees(1, 1L);
        assertThat(table.sql("SELECT n, d, s.f, s.g, a[0], x FROM %s WHERE n = 7"))
                .map(Row::toString)
                .containsExactly("[7.00,1970-01-02T00:00,1.5,null,3,null]");
    }

    @Test
    void awkwardPartitionValuesSurviveACheckpointAndAnOutsideDelete() throws IOException {
        TestTable table = new TestTable(root);
        List<String> values = Arrays.asList("a b", "50%25", "x:y+z#?", "[\"q\"]", null);
        Commit create = new Commit("WRITE")
                .define(new TableDefinition(
                        TestTable.IDS.add("p", DataTypes.StringType),
                        List.of("p"),
                        Map.of(TableProperties.CHECKPOINT_INTERVAL, "1"),
                        null));
        for (int i = 0; i < values.size(); i++) {
            create.add(
                    table.file("p=" + values.get(i) + "/", Collections.singletonMap("p", values.get(i)), i, 10 + i),
                    true);
        }
        table.log.commit(create);
        table.delete(1, table.snapshot().files().values().toArray(DataFile[]::new));
        new LogUpkeep(table.folder, table.clock).run(table.snapshot(), Set.of());

        assertThat(DeltaLog.latest(table.folder).orElseThrow().files())
                .isEqualTo(table.snapshot().files());
        table.assertEveryReaderSees(1, 0L, 1L, 2L, 3L, 4L);
        assertThat(table.sql("SELECT p FROM %s ORDER BY id"))
                .map(row -> row.getString(0))
                .isEqualTo(values);
        table.sql("DELETE FROM %s WHERE p IN ('50%%25', 'x:y+z#?')");
        table.log.refresh();
        assertThat(table.ids(table.snapshot())).containsExactlyInAnyOrder(0L, 3L, 4L);
    }

    @Test
    void sparksVacuumSparesWhatTwoCheckpointsRemember() throws IOException {
        TestTable table = new TestTable(root);
        LogUpkeep upkeep = new LogUpkeep(table.folder, table.clock);
        table.log.commit(TestTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "1")));
        DataFile first = table.append(1, 2, 3);
        DataFile second = table.append(4, 5, 6);
        table.delete(0, first, second);
        table.delete(1, first, second);
        upkeep.run(table.compact(), Set.of());
        table.append(7);
        upkeep.run(table.snapshot(), Set.of());
        DataFile orphan = table.file(8);
        for (String name : table.folder.list("")) {
            root.resolve(name).toFile().setLastModified(1000);
        }

        table.sql("VACUUM %s");

        assertThat(LogFiles.list(table.folder).checkpoints()).containsKeys(5L, 6L);
        assertThat(table.folder.exists(orphan.path())).isFalse();
        table.assertEveryReaderSees(3, 2L, 3L, 5L, 6L);
        assertThat(table.ids(DeltaLog.at(table.folder, 4).orElseThrow())).containsExactlyInAnyOrder(3L, 6L);
    }

    @Test
    void aCleanedLogStartsAtACheckpoint() throws IOException {
        TestTable table = new TestTable(root);
        LogUpkeep upkeep = new LogUpkeep(table.folder, table.clock);
        table.log.commit(TestTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "2"))
                .domain("silt.test", "{}"));
        upkeep.run(table.delete(0, table.append(1, 2)), Set.of());
        table.clock.advance(Duration.ofHours(13));
        table.append(3);
        upkeep.run(table.snapshot(), Set.of());

        assertThat(DeltaLog.commit(table.folder, 1)).isEmpty();
        assertThat(DeltaLog.at(table.folder, 1)).isEmpty();
        assertThat(DeltaLog.latest(table.folder).orElseThrow().domain("silt.test"))
                .contains("{}");
        table.assertEveryReaderSees(3, 2L, 3L);
    }
}
