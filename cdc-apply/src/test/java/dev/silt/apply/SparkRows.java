package dev.silt.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.SharedSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads and alters a table with delta-spark. */
final class SparkRows {
    private SparkRows() {}

    static List<Row> sql(Rig rig, String statement) {
        SparkSession spark = SharedSpark.session();
        spark.conf().set("spark.databricks.delta.retentionDurationCheck.enabled", false);
        return spark.sql(statement.replace("$t", "delta.`" + rig.path() + "`")).collectAsList();
    }

    private static String text(Row row, int columns) {
        return IntStream.range(0, columns)
                .mapToObj(i -> row.get(i) instanceof java.sql.Timestamp time
                        ? String.valueOf(time.getNanos() / 1000)
                        : String.valueOf(row.get(i)))
                .collect(Collectors.joining(" "));
    }

    static List<String> sparkRows(Rig rig) {
        return sql(rig, "SELECT * EXCEPT (__cdc) FROM $t").stream()
                .map(row -> text(row, row.length()))
                .toList();
    }

    static List<String> replayedFeed(Rig rig) {
        List<String> rows = new ArrayList<>();
        for (Row change : sql(
                rig,
                "SELECT * FROM table_changes_by_path('" + rig.path()
                        + "', 0) ORDER BY _commit_version, _change_type IN ('insert', 'update_postimage')")) {
            String row = text(change, change.fieldIndex("__cdc"));
            if (Set.of("insert", "update_postimage").contains(change.<String>getAs("_change_type"))) {
                rows.add(row);
            } else {
                assertThat(rows.remove(row))
                        .as("%s takes away a row that exists", change)
                        .isTrue();
            }
        }
        return rows;
    }
}
