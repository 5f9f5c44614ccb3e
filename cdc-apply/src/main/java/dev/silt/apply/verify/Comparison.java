package dev.silt.apply.verify;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.flow.ExpectedRows;
import dev.silt.apply.flow.Unusable;
import dev.silt.apply.layout.ChangeLog;
import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Evolution;
import dev.silt.apply.layout.Layout;
import dev.silt.apply.store.Progress;
import dev.silt.apply.store.TableSummary;
import dev.silt.core.change.Change;
import dev.silt.core.change.Cursor;
import dev.silt.core.change.LogPosition;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.UndecodableRow;
import dev.silt.core.error.UserError;
import dev.silt.core.expression.EvaluationError;
import dev.silt.core.schema.FieldNames;
import dev.silt.core.storage.StoragePath;
import dev.silt.spec.model.Table;
import dev.silt.table.keyed.TableScan;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Compares one version of a table with the rows that its source has at a later moment. A key that differs is excused only
 * if the source's changes since that version have touched it.
 */
public final class Comparison {
    private static final int EXAMPLES = 20;
    private static final UTF8String UPSERT = UTF8String.fromString("upsert");
    private static final UTF8String DELETE = UTF8String.fromString("delete");
    private static final UTF8String TRUNCATE = UTF8String.fromString("truncate");

    private final TableFolder folder;
    private final Snapshot version;
    private final Layout stored;
    private final ExpectedRows expected;
    private final boolean isLog;
    private final Tally tally;
    private @Nullable Fingerprints fingerprints;
    private long unusable;

    /** A log shows no old values for an update, and maybe only the key for a delete, so what the source table holds does not follow from it. */
    public static final class LogHasUpdates extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Takes the table's latest version, so it comes before the source is read. */
    public Comparison(StoragePath storage, Table table, Path scratch) {
        folder = TableFolder.at(storage.resolve(table.name()));
        version = DeltaLog.latest(folder)
                .orElseThrow(
                        () -> new UserError(table.name() + " has not been written yet", "Start it with 'silt run'."));
        Evolution evolution = new Evolution(
                table,
                version.domain(Definition.DOMAIN, Definition.class).orElse(Definition.blank(table)),
                version.schema());
        stored = evolution.current();
        expected = new ExpectedRows(table, evolution);
        isLog = ChangeLog.isKeptBy(table);
        tally = new Tally(scratch, TableSummary.rowsOf(version));
    }

    /** How far that version has read. */
    public List<Cursor> cursors() {
        return Progress.of(version).stream()
                .flatMap(progress -> progress.flows().values().stream())
                .flatMap(List::stream)
                .toList();
    }

    public void addSourceRow(Change row) {
        try {
            if (expected.keeps(row)) {
                add(expected.isKeptOutByRule(row) ? Tally.Mark.KEPT_OUT : Tally.Mark.IN_SOURCE, row);
            }
        } catch (Unusable | EvaluationError bad) {
            unusable++;
        }
    }

    /** A log is read from the start of the table's latest snapshot, or from a later truncate. */
    public void readReplica(RowShape source, LogPosition snapshot) {
        Fingerprints prints = fingerprintsOf(source);
        StructType schema = version.schema();
        Function<InternalRow, Tally.@Nullable Mark> marks =
                isLog ? marksOfLog(snapshot, !source.keyColumns().isEmpty()) : marksOfRows();
        TableScan.read(folder, version, row -> {
            Tally.Mark mark = marks.apply(row);
            if (mark != null) {
                prints.add(tally, mark, schema, row);
            }
        });
        tally.pause();
    }

    public boolean agrees() {
        return tally.total().agrees() && unusable == 0;
    }

    /** For a change to one row that the compared version has not applied. */
    public void excuse(Change change) {
        Supplier<Change> oldRow = change.oldRow();
        try {
            add(Tally.Mark.CHANGED_MEANWHILE, change);
            if (oldRow != null) {
                add(Tally.Mark.CHANGED_MEANWHILE, oldRow.get());
            }
        } catch (Unusable | EvaluationError | UndecodableRow bad) {
            LoggerFactory.getLogger(Comparison.class).debug("A change that cannot be applied excuses nothing", bad);
        }
    }

    public Differences differences() {
        long[] counts = {unusable, 0, 0, 0};
        TreeMap<byte[], String> examples = new TreeMap<>(Arrays::compareUnsigned);
        tally.forEachDisagreement((key, sum) -> {
            long surplus = sum.inReplica - sum.inSource;
            int kind = sum.changed ? 3 : surplus < 0 ? 0 : surplus > 0 ? 1 : 2;
            counts[kind] += Math.max(1, Math.abs(surplus));
            if (!sum.changed && !isLog) {
                examples.put(
                        key,
                        surplus < 0
                                ? "is missing"
                                : surplus == 0
                                        ? "has other values"
                                        : sum.inSource == 0 ? "is not in the source" : "occurs more than once");
                if (examples.size() > EXAMPLES) {
                    examples.pollLastEntry();
                }
            }
        });
        List<String> described = examples.entrySet().stream()
                .map(example -> requireNonNull(fingerprints).describe(example.getKey()) + " " + example.getValue())
                .toList();
        return new Differences(
                tally.total().inSource + unusable, counts[0], counts[1], counts[2], counts[3], described);
    }

    private void add(Tally.Mark mark, Change change) {
        fingerprintsOf(change.shape()).add(tally, mark, expected.columnsOf(change.shape()), expected.rowOf(change));
    }

    /** The first shape is that of the source now. */
    private Fingerprints fingerprintsOf(RowShape source) {
        if (fingerprints == null) {
            fingerprints = new Fingerprints(
                    expected.comparableColumns(source),
                    isLog ? List.of() : stored.definition().keys());
        }
        return fingerprints;
    }

    private Function<InternalRow, Tally.@Nullable Mark> marksOfRows() {
        int end = stored.keepsHistory() ? FieldNames.indexOf(version.schema(), Layout.END) : -1;
        return row -> end < 0 || row.isNullAt(end) ? Tally.Mark.IN_REPLICA : null;
    }

    private Function<InternalRow, Tally.@Nullable Mark> marksOfLog(LogPosition snapshot, boolean keyed) {
        int operation = FieldNames.indexOf(version.schema(), ChangeLog.COLUMNS.fieldNames()[0]);
        int position = FieldNames.indexOf(version.schema(), ChangeLog.KEYS.get(0));
        UTF8String[] start = {ExpectedRows.positionOf(snapshot)};
        TableScan.read(folder, version, row -> {
            if (TRUNCATE.equals(row.getUTF8String(operation))
                    && row.getUTF8String(position).binaryCompare(start[0]) > 0) {
                start[0] = row.getUTF8String(position).copy();
            }
        });
        return row -> {
            if (row.getUTF8String(position).binaryCompare(start[0]) <= 0) {
                return null;
            }
            if (UPSERT.equals(row.getUTF8String(operation)) || (keyed && DELETE.equals(row.getUTF8String(operation)))) {
                throw new LogHasUpdates();
            }
            return DELETE.equals(row.getUTF8String(operation)) ? Tally.Mark.LEFT_REPLICA : Tally.Mark.IN_REPLICA;
        };
    }
}
