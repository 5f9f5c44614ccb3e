package dev.silt.transform.read;

import dev.silt.core.expression.Scala;
import dev.silt.core.schema.FieldNames;
import dev.silt.spec.model.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.delta.DeltaParquetFileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Plans that read an input's files, under the columns that it has now. The files come from Silt's own reading of the log,
 * so Spark runs no job to find them.
 */
public final class Scans {
    /** The change type of all rows of a data file. It is null for a change file, whose rows have their own. */
    private static final String FILE_CHANGE_TYPE = "__file_change_type";

    /** A session's settings must not make a scan pass over files. */
    private static final Map<String, String> STRICT =
            Map.of("ignoreMissingFiles", "false", "ignoreCorruptFiles", "false");

    private final SparkSession session;
    private final Input input;
    private final StructType schema;
    private final boolean streaming;

    /** @param streaming whether the plans are for a batch of Structured Streaming */
    public Scans(SparkSession session, Input input, boolean streaming) {
        this(session, input, input.schema(), streaming);
    }

    private Scans(SparkSession session, Input input, StructType schema, boolean streaming) {
        this.schema = schema;
        this.session = session;
        this.input = input;
        this.streaming = streaming;
    }

    /** A table as any Delta reader shows it, and so with the bookkeeping that flows do not see. */
    public static LogicalPlan asStored(SparkSession session, Input table) {
        return new Scans(session, table, CharColumns.markedIn(table.table()), false).whole(table);
    }

    /** All rows of a version of the table. To a change feed they are inserts. */
    public LogicalPlan whole(Input version) {
        return read(Slices.whole(version));
    }

    /** What a stream reads of the versions after {@code after}, up to and with {@code last}. */
    public LogicalPlan between(long after, long last) {
        return read(Slices.between(input, after, last));
    }

    LogicalPlan read(List<Slice> slices) {
        List<String> constant = new ArrayList<>(input.table().partitionColumns());
        boolean isFeed = input.read().mode() == Read.Mode.CHANGES;
        if (isFeed) {
            constant.addAll(List.of(Input.COMMIT_VERSION, Input.COMMIT_TIMESTAMP));
        }
        StructType constants = columns(constant::contains);
        if (isFeed) {
            constants = constants.add(FILE_CHANGE_TYPE, DataTypes.StringType);
        }
        boolean isFiltered = slices.stream().anyMatch(Slice::isFiltered);
        StructType stored = columns(name -> !constant.contains(name));
        StructField deleted = DeltaParquetFileFormat.IS_ROW_DELETED_STRUCT_FIELD();
        String position = ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME();
        if (isFiltered) {
            stored = stored.add(deleted).add(position, DataTypes.LongType);
        }
        TableFormat format = new TableFormat(input, constants);
        var files = new HadoopFsRelation(
                new SliceIndex(session, input, slices, format),
                new StructType(),
                new StructType(ArrayUtils.addAll(stored.fields(), constants.fields())),
                Option.empty(),
                format,
                Scala.map(STRICT),
                session);
        var attributes = DataTypeUtils.toAttributes(files.schema());
        Function<String, AttributeReference> column =
                name -> attributes.apply(files.schema().fieldIndex(name));
        LogicalPlan rows = new LogicalRelation(files, attributes, Option.empty(), streaming, Option.empty());
        if (isFiltered) {
            // The second test is always true. It keeps the column from which Delta's reader takes each row's position.
            rows = new Filter(
                    new And(
                            new EqualTo(column.apply(deleted.name()), new Literal((byte) 0, DataTypes.ByteType)),
                            new GreaterThanOrEqual(column.apply(position), new Literal(0L, DataTypes.LongType))),
                    rows);
        }
        List<NamedExpression> columns = Stream.of(schema.fieldNames())
                .map(name -> isFeed && name.equals(Input.CHANGE_TYPE) ? changeType(column) : column.apply(name))
                .toList();
        return new Project(Scala.seq(columns), rows);
    }

    private static NamedExpression changeType(Function<String, AttributeReference> column) {
        return new Alias(
                new Coalesce(Scala.seq(List.of(column.apply(FILE_CHANGE_TYPE), column.apply(Input.CHANGE_TYPE)))),
                Input.CHANGE_TYPE,
                NamedExpression.newExprId(),
                Scala.seq(List.of()),
                Option.empty(),
                Scala.seq(List.of()));
    }

    private StructType columns(Predicate<String> chosen) {
        return FieldNames.where(schema, field -> chosen.test(field.name()));
    }
}
