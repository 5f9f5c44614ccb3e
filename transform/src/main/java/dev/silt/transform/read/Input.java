package dev.silt.transform.read;

import dev.silt.core.schema.FieldNames;
import dev.silt.spec.model.Read;
import dev.silt.table.log.CommitFiles;
import dev.silt.table.log.CommitSummary;
import dev.silt.table.log.DataFile;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.LogTail;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** One input of a query, at one version of its table. */
public record Input(Read read, TableFolder folder, Snapshot table) {
    public static final String CHANGE_TYPE = "_change_type";
    public static final String COMMIT_VERSION = "_commit_version";
    public static final String COMMIT_TIMESTAMP = "_commit_timestamp";

    private static final String BOOKKEEPING = "__cdc";

    /** The part of Silt's progress record that says when the table's rows were last replaced. */
    @com.fasterxml.jackson.annotation.JsonIgnoreProperties(ignoreUnknown = true)
    private record Origin(long generation) {}

    public static Input of(Read read, List<Input> inputs) {
        return inputs.stream()
                .filter(input -> input.read.equals(read))
                .findFirst()
                .orElseThrow();
    }

    /** Names the input in a cursor. */
    public static String keyOf(Read read) {
        String name = read.name().toLowerCase(Locale.ROOT);
        return switch (read.mode()) {
            case WHOLE -> name;
            case STREAM -> "STREAM(" + name + ")";
            case CHANGES -> "STREAM(CHANGES(" + name + "))";
        };
    }

    public static boolean isStream(String key) {
        return key.startsWith("STREAM(");
    }

    public String key() {
        return keyOf(read);
    }

    public String name() {
        return read.name();
    }

    public boolean isStream() {
        return read.mode() != Read.Mode.WHOLE;
    }

    public long version() {
        return table.version();
    }

    public long rows() {
        return table.files().values().stream().mapToLong(DataFile::liveRecords).sum();
    }

    /** Changes with the types of these columns, and with their places in files. */
    public String describe(Set<String> columns) {
        return Stream.of(((StructType) DataType.fromJson(LogTail.schemaText(table))).fields())
                .filter(field -> columns.contains(field.name()))
                .map(field -> new StructType().add(field).json())
                .collect(Collectors.joining());
    }

    /** The columns that a query sees. */
    public StructType schema() {
        StructType columns = storedColumns();
        return read.mode() != Read.Mode.CHANGES
                ? columns
                : columns.add(CHANGE_TYPE, DataTypes.StringType)
                        .add(COMMIT_VERSION, DataTypes.LongType)
                        .add(COMMIT_TIMESTAMP, DataTypes.TimestampType);
    }

    /** Changes with the columns' names, types and places in files. */
    public long columnsHash() {
        UTF8String schema = UTF8String.fromString(LogTail.schemaText(table));
        return XXH64.hashUTF8String(schema, 0);
    }

    private StructType storedColumns() {
        // Another engine adds its columns after the bookkeeping.
        return FieldNames.where(
                CharColumns.markedIn(table),
                field -> !(field.name().equals(BOOKKEEPING) && field.dataType() instanceof BinaryType));
    }

    /** Empty if the log no longer reaches the version. */
    public Optional<Input> at(long version) {
        return version == version()
                ? Optional.of(this)
                : DeltaLog.at(folder, version).map(older -> new Input(read, folder, older));
    }

    /** Whether this is not the table that had that id and version, or its rows have been replaced since. */
    public boolean wasRebuiltSince(String tableId, long version) {
        return !table.tableId().equals(tableId)
                || version() < version
                || (version() > version
                        && table.domain("silt.progress", Origin.class)
                                .filter(origin -> origin.generation() > version)
                                .isPresent());
    }

    /** The first later version that may change the rows that the query sees. One that the log has lost may. */
    public OptionalLong nextChange(long after) {
        return LongStream.rangeClosed(after + 1, version())
                .filter(version ->
                        CommitFiles.read(folder, version).map(this::matters).orElse(true))
                .findFirst();
    }

    /** Whether no file of this version has been vacuumed. */
    public boolean hasItsFiles() {
        return table.files().values().stream().allMatch(this::has);
    }

    boolean has(DataFile file) {
        return file.existsIn(folder);
    }

    boolean matters(CommitFiles commit) {
        if (commit.summary().erases()) {
            // A stream cannot be told which rows went without being given them.
            return !isStream();
        }
        boolean adds = !commit.added().isEmpty();
        boolean removes = !commit.removed().isEmpty();
        return switch (read.mode()) {
            case WHOLE -> adds || removes;
            case STREAM ->
                removes ? !read.skipChangeCommits() && !commit.summary().expires() : adds;
            case CHANGES -> !commit.changeFiles().isEmpty() || ((adds || removes) && !isIdleMerge(commit.summary()));
        };
    }

    /** A MERGE that changes no row may still rewrite files, and then writes no change file. */
    private static boolean isIdleMerge(CommitSummary commit) {
        return commit.operation().equals("MERGE")
                && Stream.of("Inserted", "Updated", "Deleted")
                        .allMatch(kind -> "0".equals(commit.operationMetrics().get("numTargetRows" + kind)));
    }
}
