package dev.silt.bench.peer;

import static org.apache.spark.sql.functions.col;

import dev.silt.bench.feed.Order;
import io.delta.tables.DeltaTable;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.pipelines.autocdc.AutoCdcReservedNames;
import org.apache.spark.sql.pipelines.autocdc.ChangeArgs;
import org.apache.spark.sql.pipelines.autocdc.ColumnSelection;
import org.apache.spark.sql.pipelines.autocdc.Scd2BatchProcessor;
import org.apache.spark.sql.pipelines.autocdc.Scd2BatchProcessor$;
import org.apache.spark.sql.pipelines.autocdc.Scd2ForeachBatchHandler;
import org.apache.spark.sql.pipelines.autocdc.ScdType;
import org.apache.spark.sql.pipelines.autocdc.UnqualifiedColumnName;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** SCD 2 by Spark's AUTO CDC. Its pipelines refuse Delta targets, so this calls the handler that they would run. */
final class AutoCdcWriter implements BatchWriter {
    private final Scd2ForeachBatchHandler handler;

    AutoCdcWriter(SparkSession spark, Path directory) {
        // Hash tables of whole history rows exhaust the heap, and a sort-merge join can spill.
        spark.conf().set("spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "0");
        Scd2BatchProcessor$ layout = Scd2BatchProcessor$.MODULE$;
        StructType target = StructType.fromDDL(Order.SCHEMA)
                .add(layout.startAtColName(), DataTypes.LongType)
                .add(layout.endAtColName(), DataTypes.LongType)
                .add(AutoCdcReservedNames.cdcMetadataColName(), layout.cdcMetadataColSchema(DataTypes.LongType));
        StructType auxiliary = target.add(layout.deletedByBatchIdColName(), DataTypes.LongType);
        var arguments = new ChangeArgs(
                columns("id"),
                col(LSN),
                ScdType.Type2$.MODULE$,
                Option.apply(col(DELETED)),
                Option.apply(new ColumnSelection.ExcludeColumns(columns(LSN, DELETED))),
                Option.empty());
        this.handler = new Scd2ForeachBatchHandler(
                new Scd2BatchProcessor(arguments, DataTypes.LongType),
                register(spark, directory, "auxiliary", auxiliary),
                register(spark, directory, TABLE, target));
    }

    @Override
    public void write(Dataset<Row> changes, long batchId, long messages) {
        // The handler reads its batch many times. Cached, it is fetched and parsed once, and has a size to plan by.
        changes.persist();
        handler.execute((org.apache.spark.sql.classic.Dataset<Row>) changes, batchId);
        changes.unpersist();
    }

    private static TableIdentifier register(SparkSession spark, Path directory, String name, StructType schema) {
        DeltaTable.createIfNotExists(spark)
                .tableName(name)
                .location(directory.resolve(name).toString())
                .addColumns(schema)
                .execute();
        return new TableIdentifier(name);
    }

    private static Seq<UnqualifiedColumnName> columns(String... names) {
        return CollectionConverters.asScala(
                        Stream.of(names).map(UnqualifiedColumnName::new).toList())
                .toList();
    }
}
