package dev.silt.transform.read;

import dev.silt.core.expression.Scala;
import dev.silt.core.schema.FieldNames;
import dev.silt.table.log.DeletionVector;
import dev.silt.table.log.LogTail;
import dev.silt.table.log.Snapshot;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.delta.DeltaColumnMapping;
import org.apache.spark.sql.delta.DeltaParquetFileFormat;
import org.apache.spark.sql.delta.DeltaParquetFileFormatBase;
import org.apache.spark.sql.delta.NoMapping$;
import org.apache.spark.sql.delta.ProtocolMetadataAdapterV1;
import org.apache.spark.sql.delta.RowIndexFilterType;
import org.apache.spark.sql.delta.actions.DeletionVectorDescriptor;
import org.apache.spark.sql.delta.actions.Format;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArray;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArrayFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.roaringbitmap.RoaringBitmap;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.runtime.AbstractFunction1;

/** Delta's reader of Parquet files, with its column mapping and deletion vectors. */
final class TableFormat extends DeltaParquetFileFormatBase {
    private static final long serialVersionUID = 1;

    private final StructType constants;

    /** @param constants the last columns of the scan, which are the same for all rows of a file and are not in it */
    TableFormat(Input input, StructType constants) {
        super(
                new ProtocolMetadataAdapterV1(Protocol.apply(1, 2), metadata(input.table())),
                false,
                false,
                true,
                Option.apply(input.folder().resolve("").toString()),
                false,
                Option.apply(true));
        this.constants = constants;
    }

    /** Tells the reader which rows of a file to leave out. */
    static Map<String, Object> rowFilter(Slice slice) {
        RoaringBitmap only = slice.only();
        DeletionVector deleted = slice.file().deletionVector();
        if (only != null) {
            return rowFilter(inline(only), RowIndexFilterType.IF_NOT_CONTAINED);
        }
        return deleted == null
                ? Map.of()
                : rowFilter(
                        new DeletionVectorDescriptor(
                                deleted.storageType(),
                                deleted.pathOrInlineDv(),
                                Option.apply(deleted.offset()),
                                deleted.sizeInBytes(),
                                deleted.cardinality(),
                                Option.empty()),
                        RowIndexFilterType.IF_CONTAINED);
    }

    @Override
    public boolean isSplitable(
            SparkSession session, scala.collection.immutable.Map<String, String> options, Path path) {
        return false;
    }

    @Override
    public StructType prepareSchemaForRead(StructType schema) {
        return new StructType(Stream.of(schema.fields()).map(this::physical).toArray(StructField[]::new));
    }

    @Override
    public Option<Seq<String>> vectorTypes(StructType required, StructType partitions, SQLConf settings) {
        return super.vectorTypes(part(required, false), part(required, true), settings);
    }

    StructType constants() {
        return constants;
    }

    String physicalName(String column) {
        return columnMappingMode() == NoMapping$.MODULE$
                ? column
                : DeltaColumnMapping.getPhysicalName(referenceSchema().apply(column));
    }

    @Override
    public Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> buildReaderWithPartitionValues(
            SparkSession session,
            StructType dataSchema,
            StructType partitionSchema,
            StructType requiredSchema,
            Seq<Filter> filters,
            scala.collection.immutable.Map<String, String> options,
            Configuration configuration) {
        StructType added = part(requiredSchema, true);
        // A file may hold a constant too, and Parquet would test it as null because it is not asked to read it.
        List<Filter> onStored = Scala.stream(filters)
                .filter(filter -> Stream.of(filter.v2references()).allMatch(path -> isStored(path[0])))
                .toList();
        return new Reader(
                super.buildReaderWithPartitionValues(
                        session,
                        part(dataSchema, false),
                        added,
                        part(requiredSchema, false),
                        Scala.seq(onStored),
                        options,
                        configuration),
                Stream.of(added.fieldNames()).mapToInt(constants::fieldIndex).toArray());
    }

    private boolean isStored(String column) {
        return FieldNames.indexOf(constants, column) < 0 && FieldNames.indexOf(referenceSchema(), column) >= 0;
    }

    private StructType part(StructType schema, boolean constant) {
        return FieldNames.where(schema, field -> FieldNames.spells(constants, field.name()) == constant);
    }

    /** Delta does not map the names of a change feed's columns, even in a table that stores such a feed. */
    private StructField physical(StructField field) {
        if (referenceSchema().getFieldIndex(field.name()).isEmpty()) {
            return field;
        }
        StructField mapped =
                super.prepareSchemaForRead(new StructType().add(field)).apply(0);
        return new StructField(physicalName(field.name()), mapped.dataType(), true, mapped.metadata());
    }

    private static Map<String, Object> rowFilter(DeletionVectorDescriptor rows, RowIndexFilterType dropWhen) {
        return Map.of(
                DeltaParquetFileFormat.FILE_ROW_INDEX_FILTER_ID_ENCODED(),
                rows.serializeToBase64(),
                DeltaParquetFileFormat.FILE_ROW_INDEX_FILTER_TYPE(),
                dropWhen);
    }

    private static DeletionVectorDescriptor inline(RoaringBitmap positions) {
        RoaringBitmapArray rows = new RoaringBitmapArray();
        positions.stream().forEach(position -> rows.add(Integer.toUnsignedLong(position)));
        rows.runOptimize();
        return DeletionVectorDescriptor.inlineInLog(
                rows.serializeAsByteArray(RoaringBitmapArrayFormat.Portable()), rows.cardinality());
    }

    private static Metadata metadata(Snapshot table) {
        return new Metadata(
                table.tableId(),
                null,
                null,
                new Format("parquet", Scala.map(Map.of())),
                LogTail.schemaText(table),
                Scala.seq(table.partitionColumns()),
                Scala.map(table.properties()),
                Option.empty());
    }

    private static final class Reader extends AbstractFunction1<PartitionedFile, scala.collection.Iterator<InternalRow>>
            implements Serializable {
        private static final long serialVersionUID = 1;

        @SuppressWarnings("serial") // Spark's readers are serializable closures.
        private final Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> delta;

        private final int[] constants;

        Reader(Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> delta, int[] constants) {
            this.delta = delta;
            this.constants = constants;
        }

        @Override
        public scala.collection.Iterator<InternalRow> apply(PartitionedFile file) {
            return ((TaskShare) file.otherConstantMetadataColumnValues().apply(TaskShare.KEY)).read(delta, constants);
        }
    }
}
