package dev.silt.bench.peer;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.row_number;

import dev.silt.bench.feed.Order;
import io.delta.tables.DeltaTable;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.StructType;

/** SCD 1 by one MERGE a batch. A deleted key stays as a marked row, so that a late event cannot revive it. */
final class MergeWriter implements BatchWriter {
    private static final long MAX_BROADCAST_MESSAGES = 500_000;

    private final String location;

    MergeWriter(SparkSession spark, Path directory) {
        Path table = directory.resolve(TABLE);
        this.location = table.toString();
        if (!Files.exists(table)) {
            StructType schema =
                    StructType.fromDDL(Order.SCHEMA).add(LSN, "BIGINT").add(DELETED, "BOOLEAN");
            DeltaTable.create(spark).location(location).addColumns(schema).execute();
        }
    }

    @Override
    public void write(Dataset<Row> changes, long batchId, long messages) {
        // Partitioning first leaves the window one sort, not one on each side of the shuffle.
        Dataset<Row> latest = changes.repartition(col("id"))
                .withColumn("rank", row_number().over(Window.partitionBy("id").orderBy(col(LSN).desc())))
                .where("rank = 1")
                .drop("rank");
        // Spark has no size for a micro-batch, and unhinted would shuffle the table for each of MERGE's joins.
        Dataset<Row> source = messages <= MAX_BROADCAST_MESSAGES ? latest.hint("broadcast") : latest;
        DeltaTable.forPath(changes.sparkSession(), location)
                .as("target")
                .merge(source.as("source"), "target.id = source.id")
                .whenMatched("source.%s > target.%s".formatted(LSN, LSN))
                .updateAll()
                .whenNotMatched()
                .insertAll()
                .execute();
    }
}
