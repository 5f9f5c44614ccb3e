package dev.silt.table.keyed;

import dev.silt.core.error.UserError;
import dev.silt.table.index.IndexStore;
import dev.silt.table.index.IndexUpdate;
import dev.silt.table.log.Commit;
import dev.silt.table.log.CommitConflict;
import dev.silt.table.log.DataFile;
import dev.silt.table.log.OwnedLog;
import dev.silt.table.log.Seat;
import dev.silt.table.log.Share;
import dev.silt.table.log.Snapshot;
import dev.silt.table.log.TableDefinition;
import dev.silt.table.rows.FileLayout;
import dev.silt.table.rows.RowFiles;
import dev.silt.table.storage.TableFolder;
import dev.silt.table.upkeep.Upkeep;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A Delta table whose rows are found through an index, for its one writer or the writer of a share. A commit adds files, marks the rows that they
 * replace in deletion vectors, and only then moves the index. One thread at a time uses it.
 */
public final class KeyedTable implements AutoCloseable {
    public static final String LEDGER_DOMAIN = Ledger.DOMAIN;

    /** After so many lost races in a row, the writer of a share starts its work over. */
    private static final int MOST_REBASES = 100;

    private final TableFolder folder;
    private final Share share;
    private final Clock clock;
    private final Workers workers;
    private final OwnedLog log;
    private final RowIndex index;
    private final Upkeep<Compaction> upkeep;

    private Predicate<Snapshot> stillHolds = table -> true;
    /** The last version that the caller has been told of, or that makes no difference to it. */
    private long accounted;

    private Duration lastTurn = Duration.ZERO;

    public KeyedTable(TableFolder folder, IndexStore indexes, Clock clock, Workers workers) {
        this(folder, Seat.SOLE, indexes, clock, workers);
    }

    /** Opens the table, if there is one, and writes nothing to it. */
    public KeyedTable(TableFolder folder, Seat seat, IndexStore indexes, Clock clock, Workers workers) {
        this.share = seat.share();
        this.folder = folder;
        this.clock = clock;
        this.workers = workers;
        this.log = OwnedLog.open(folder, clock, seat);
        this.accounted = nextVersion() - 1;
        this.index = new RowIndex(
                folder, share, schema -> rowFiles(schema, List.of()), indexes.open(folder.resolve(""), seat.writer()));
        this.upkeep = new Upkeep<>(folder, new KeyedCompactor(this), seat.writer(), clock, workers.background());
    }

    /** How many rows a version's ledger has. */
    public static long hiddenRowsOf(Snapshot table) {
        return Ledger.of(table).dataFiles().stream()
                .mapToLong(DataFile::liveRecords)
                .sum();
    }

    public TableFolder folder() {
        return folder;
    }

    public Optional<Snapshot> snapshot() {
        return log.snapshot();
    }

    public long nextVersion() {
        return snapshot().map(Snapshot::version).orElse(-1L) + 1;
    }

    public RowIndex index() {
        return index;
    }

    public Share share() {
        return share;
    }

    /** The commits of other shares' writers are passed over only while the table that they leave meets this test. */
    public void passOverPeersWhile(Predicate<Snapshot> test) {
        stillHolds = test;
    }

    /** Returns whether others have committed what matters to this writer; if so the index must follow before the next edit. */
    public boolean refresh() {
        boolean moved = log.refresh();
        return share.isWhole() ? moved : isDisturbed();
    }

    private boolean isDisturbed() {
        Snapshot head = snapshot().orElseThrow();
        long before = accounted;
        accounted = head.version();
        return before != accounted && !(log.isRoutineSince(before) && stillHolds.test(head));
    }

    /** Removes every row, shown and hidden. */
    public void empty(Commit commit) {
        Snapshot table = snapshot().orElseThrow();
        table.files().values().forEach(file -> commit.remove(file, true));
        new Ledger(List.of()).recordIn(commit);
        log.commit(commit);
    }

    /** Makes the ledger of an earlier version the current one. */
    public void restoreLedger(Snapshot restored, Commit commit) {
        Ledger ledger = Ledger.of(restored);
        try {
            for (String path : ledger.paths()) {
                if (!folder.exists(path)) {
                    throw new UserError(
                            "The ledger of version " + restored.version() + " has been vacuumed",
                            "Restore a later version, or rebuild the table with --full-refresh.");
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        ledger.recordIn(commit);
        log.commit(commit);
    }

    /** Starts an edit whose rows have these columns. */
    public Edit edit(StructType schema, List<String> partitionColumns) {
        RowFiles rowFiles = rowFiles(schema, partitionColumns);
        return new Edit(this, rowFiles, rowFiles.with(ChangeType.COLUMN, DataTypes.StringType), workers);
    }

    /** Commits a change of metadata alone, which also fences every earlier writer. */
    public void alter(Commit commit) {
        log.commit(commit);
    }

    /**
     * As {@link #alter}, beside writers that are at work. It tries again at once after their routine commits, since they would
     * overtake a caller that began anew each time.
     *
     * @param change gives the commit for the newest version
     * @param isAsChecked whether a newer version leaves the caller's reasons as they were
     */
    public void alterAmongWriters(Function<Snapshot, Commit> change, Predicate<Snapshot> isAsChecked) {
        long checked = nextVersion() - 1;
        for (int attempt = 1; ; attempt++) {
            try {
                log.commit(change.apply(snapshot().orElseThrow()));
                return;
            } catch (CommitConflict lostRace) {
                if (attempt == MOST_REBASES
                        || !log.isRoutineSince(checked)
                        || !isAsChecked.test(snapshot().orElseThrow())) {
                    throw lostRace;
                }
            }
        }
    }

    /** Gives the table other columns by copying every row, shown and hidden. The index must then be rebuilt. */
    public void rewrite(TableDefinition definition, UnaryOperator<InternalRow> change, Commit commit) {
        Snapshot table = snapshot().orElseThrow();
        RowFiles after = rowFiles(definition.schema(), definition.partitionColumns());
        new Rewrite(rowFiles(table.schema(), List.of()), after, change).describe(folder, table, commit);
        log.commit(commit.define(definition).replacing());
    }

    /**
     * Commits a copy of some of the ledger's rows for each of so many writers.
     *
     * @param columns those that are read and copied
     * @param chosen sees each row once
     */
    public void copyHiddenRows(StructType columns, Predicate<InternalRow> chosen, int writers, Commit commit) {
        Snapshot table = snapshot().orElseThrow();
        FileLayout layout = FileLayout.of(table, columns, List.of());
        RowFiles reader = new RowFiles(folder, clock, layout);
        List<DataFile> files = new ArrayList<>(Ledger.of(table).dataFiles());
        List<InternalRow> rows = new ArrayList<>();
        files.forEach(file -> reader.read(file, row -> {
            if (chosen.test(row)) {
                rows.add(reader.pack(row).copy());
            }
        }));
        if (!rows.isEmpty()) {
            Share.allOf(writers)
                    .forEach(writer -> files.add(
                            new RowFiles(folder, clock, layout, writer).write(Ledger.DESTINATION, rows::forEach)));
            Ledger.among(files.stream()).recordIn(commit);
        }
        log.commit(commit);
    }

    /** Reads some columns of the rows that the ledger has now. The action may edit the table. */
    public void readLedger(StructType columns, Consumer<InternalRow> action) {
        RowFiles rowFiles = rowFiles(columns, List.of());
        index.files().all().stream()
                .filter(StoredFile::isHidden)
                .forEach(file -> file.read(rowFiles, (row, number) -> action.accept(row)));
    }

    /** How long the other writers need for one commit each, going by this one's last. */
    public Duration othersTurns() {
        return lastTurn.multipliedBy(share.count() - 1L);
    }

    /** Moves compaction, checkpoints and vacuum along. It may commit, and so may meet a conflict. */
    public void advanceUpkeep() {
        upkeep.advance();
    }

    public void completeUpkeep() {
        upkeep.complete();
    }

    /** Call before the index follows other writers or is rebuilt. */
    public void cancelUpkeep() {
        upkeep.cancel();
    }

    RowFiles rowFiles(StructType schema, List<String> partitionColumns) {
        return new RowFiles(folder, clock, FileLayout.of(snapshot().orElse(null), schema, partitionColumns), share);
    }

    void commit(Commit commit, FileChanges changes, boolean dataChange, IndexUpdate update) {
        if (share.isWhole()) {
            FileSet after = changes.describe(folder, commit, dataChange);
            index.committed(log.commit(commit), after, update);
            return;
        }
        for (int attempt = 1; attempt <= MOST_REBASES && !refresh(); attempt++) {
            try {
                long started = System.nanoTime();
                FileSet after = changes.describe(
                        folder, Ledger.withDataFiles(snapshot().orElseThrow()), commit.withoutFiles(), dataChange);
                Snapshot committed = log.commit(commit);
                lastTurn = Duration.ofNanos(System.nanoTime() - started);
                accounted = committed.version();
                index.committed(committed, after, update);
                return;
            } catch (CommitConflict lostRace) {
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(TimeUnit.MILLISECONDS.toNanos(attempt)));
            }
        }
        throw new CommitConflict(folder, nextVersion() - 1);
    }

    @Override
    public void close() {
        upkeep.cancel();
        index.close();
    }
}
