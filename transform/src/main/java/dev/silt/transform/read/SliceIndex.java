package dev.silt.transform.read;

import dev.silt.core.expression.PartitionValues;
import dev.silt.core.expression.Scala;
import dev.silt.core.schema.FieldNames;
import dev.silt.table.log.DataFile;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** A fixed list of files for Spark to scan. */
final class SliceIndex implements FileIndex {
    /** So large that Spark gives each share a task. Among equal sizes it keeps the order. */
    private static final long SHARE_LENGTH = 1L << 40;

    private final SparkSession session;
    private final Input input;
    private final StructType constants;
    private final List<PartitionedFile> files;
    private final long size;

    SliceIndex(SparkSession session, Input input, List<Slice> slices, TableFormat format) {
        this.session = session;
        this.input = input;
        this.constants = format.constants();
        this.files = slices.stream().map(slice -> fileOf(slice, format)).toList();
        // Spark broadcasts by this, and a file may be a hundred times smaller than its rows in memory.
        long width = input.schema().defaultSize();
        this.size = slices.stream()
                .mapToLong(slice -> Math.max(slice.file().size(), slice.file().liveRecords() * width))
                .sum();
    }

    /** Passes over the files whose constants fail a filter. */
    @Override
    public Seq<PartitionDirectory> listFiles(Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
        List<PartitionedFile> chosen = new ArrayList<>(files);
        Scala.stream(dataFilters)
                .filter(filter -> filter.deterministic() && !filter.containsPattern(TreePattern.PLAN_EXPRESSION()))
                .forEach(filter -> retain(chosen, filter));
        List<TaskShare> shares = TaskShare.of(
                chosen,
                session.sparkContext().defaultParallelism(),
                session.sessionState().conf().filesMaxPartitionBytes());
        return Scala.seq(shares.stream().map(SliceIndex::asOneFile).toList());
    }

    @Override
    public Seq<Path> rootPaths() {
        return Scala.seq(List.of(path("")));
    }

    @Override
    public String[] inputFiles() {
        return files.stream().map(PartitionedFile::urlEncodedPath).toArray(String[]::new);
    }

    @Override
    public void refresh() {
        // The version is pinned.
    }

    @Override
    public long sizeInBytes() {
        return size;
    }

    /** None, since Spark would judge a whole share by the values of one file. */
    @Override
    public StructType partitionSchema() {
        return new StructType();
    }

    private void retain(List<PartitionedFile> chosen, Expression filter) {
        Seq<Attribute> columns = filter.references().toSeq();
        int[] ordinals = Scala.stream(columns)
                .mapToInt(column -> FieldNames.indexOf(constants, column.name()))
                .toArray();
        if (IntStream.of(ordinals).anyMatch(ordinal -> ordinal < 0)) {
            return;
        }
        var test = Predicate.createInterpreted(
                BindReferences.bindReference(filter, package$.MODULE$.AttributeSeq(columns), false));
        test.initialize(0);
        chosen.removeIf(file -> !test.eval(TaskShare.valuesOf(file, ordinals)));
    }

    private static PartitionDirectory asOneFile(TaskShare share) {
        PartitionedFile first = share.pieces().get(0);
        FileStatus status = new FileStatus(SHARE_LENGTH, false, 0, 0, 0, first.toPath());
        return new PartitionDirectory(
                InternalRow.empty(),
                Scala.seq(List.of(new FileStatusWithMetadata(status, Scala.map(Map.of(TaskShare.KEY, share))))));
    }

    private PartitionedFile fileOf(Slice slice, TableFormat format) {
        DataFile file = slice.file();
        // A remove need not give the size.
        long size = file.size() > 0 ? file.size() : sizeOf(file);
        return new PartitionedFile(
                new GenericInternalRow(Stream.of(constants.fields())
                        .map(field -> constant(slice, field, format))
                        .toArray()),
                SparkPath.fromPath(path(file.path())),
                0,
                size,
                new String[0],
                file.modificationTime(),
                size,
                Scala.map(TableFormat.rowFilter(slice)));
    }

    private @Nullable Object constant(Slice slice, StructField field, TableFormat format) {
        if (input.table().partitionColumns().contains(field.name())) {
            return PartitionValues.parse(
                    slice.file().partitionValues().get(format.physicalName(field.name())),
                    field.dataType(),
                    DateTimeUtils.getZoneId(session.sessionState().conf().sessionLocalTimeZone()));
        }
        return switch (field.name()) {
            case Input.COMMIT_VERSION -> slice.version();
            case Input.COMMIT_TIMESTAMP -> slice.millis() * 1000;
            default ->
                slice.kind() == Slice.Kind.CHANGE_FILE
                        ? null
                        : UTF8String.fromString(slice.kind().name().toLowerCase(Locale.ROOT));
        };
    }

    private long sizeOf(DataFile file) {
        try {
            return input.folder()
                    .fileStatus(file.path())
                    .map(TableFolder.FileStatus::size)
                    .orElse(0L);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Path path(String relative) {
        return new Path(input.folder().resolve(relative).toUri());
    }
}
