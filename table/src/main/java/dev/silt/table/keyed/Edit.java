package dev.silt.table.keyed;

import dev.silt.table.index.IndexUpdate;
import dev.silt.table.index.IndexUpdate.Change;
import dev.silt.table.keyed.RowFiles.Destination;
import dev.silt.table.log.Commit;
import dev.silt.table.log.DataFile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Row changes that become one commit. Rows go to files whenever enough are in hand, so an edit may be larger than memory.
 * The index shows none of it before the commit.
 */
public final class Edit implements AutoCloseable {
    private static final long CHUNK_BYTES = Runtime.getRuntime().maxMemory() / 8;
    private static final int ROW_OVERHEAD_BYTES = 200;
    private static final String CHANGE_FOLDER = "_change_data/";

    private final KeyedTable table;
    private final RowIndex index;
    private final RowFiles rowFiles;
    private final RowFiles changeFiles;
    private final Executor executor;
    private final IndexUpdate update;
    private final FileChanges changes;
    private final List<DataFile> writtenChanges = new ArrayList<>();
    private final Map<Map<String, @Nullable String>, Rows> shown = new HashMap<>();
    private final Map<Map<String, @Nullable String>, List<InternalRow>> feed = new HashMap<>();
    private final List<Change> droppedKeys = new ArrayList<>();
    private final Map<ChangeType, InternalRow> typeColumns = new EnumMap<>(ChangeType.class);
    private Rows hidden = new Rows();
    private LongStream.Builder removed = LongStream.builder();
    private long heldBytes;
    private boolean onlyInserts = true;
    private boolean empty = true;

    private record Rows(List<InternalRow> rows, List<IndexedRow> indexed) {
        Rows() {
            this(new ArrayList<>(), new ArrayList<>());
        }
    }

    Edit(KeyedTable table, RowFiles rowFiles, RowFiles changeFiles, Executor executor) {
        this.table = table;
        this.index = table.index();
        this.rowFiles = rowFiles;
        this.changeFiles = changeFiles;
        this.executor = executor;
        this.update = index.update();
        this.changes = new FileChanges(index.files());
        index.displaced().forEach(removed::add);
    }

    /** Adds a row to the table, or to its ledger. The row must stay as it is. */
    public void add(InternalRow row, boolean isShown, IndexedRow indexed, int rowBytes) {
        Rows rows = isShown ? shown.computeIfAbsent(rowFiles.partitionOf(row), partition -> new Rows()) : hidden;
        rows.rows.add(row);
        rows.indexed.add(indexed);
        heldBytes += rowBytes + indexed.value().length + ROW_OVERHEAD_BYTES;
        empty = false;
    }

    /** Removes a row, and its index key unless that is null because an added row takes it over. */
    public void remove(long number, byte @Nullable [] indexKey) {
        removed.add(number);
        if (indexKey != null) {
            droppedKeys.add(new Change(indexKey, null));
        }
        heldBytes += ROW_OVERHEAD_BYTES / 2;
        empty = false;
    }

    /** Adds a row to the change feed. */
    public void publish(InternalRow row, ChangeType type, int rowBytes) {
        feed.computeIfAbsent(rowFiles.partitionOf(row), partition -> new ArrayList<>())
                .add(new JoinedRow(row, typeColumns.computeIfAbsent(type, ChangeType::column)));
        onlyInserts &= type == ChangeType.INSERT;
        heldBytes += rowBytes + ROW_OVERHEAD_BYTES;
    }

    public boolean isEmpty() {
        return empty;
    }

    /** Call between keys: what was added and removed for one key must reach the index together. */
    public void spillIfFull() {
        if (heldBytes > CHUNK_BYTES) {
            spill();
        }
    }

    private void spill() {
        List<Change> entries = new ArrayList<>(droppedKeys);
        List<Runnable> writes = new ArrayList<>();
        shown.forEach((partition, rows) -> writes.add(number(new Destination("", partition), rows, entries)));
        if (!hidden.rows.isEmpty()) {
            writes.add(number(Destination.LEDGER, hidden, entries));
        }
        feed.forEach((partition, rows) -> writes.add(
                () -> writtenChanges.add(changeFiles.write(new Destination(CHANGE_FOLDER, partition), rows::forEach))));
        CompletableFuture<Void> written = CompletableFuture.runAsync(() -> writes.forEach(Runnable::run), executor);
        try {
            update.add(entries);
        } finally {
            Futures.await(written);
        }
        removed.build().sorted().forEach(number -> {
            FileSet.Place place = index.files().find(number);
            if (place != null) {
                changes.delete(place.file(), place.position());
            }
        });
        shown.clear();
        feed.clear();
        droppedKeys.clear();
        hidden = new Rows();
        removed = LongStream.builder();
        heldBytes = 0;
    }

    /** Numbers the rows, lists their index entries, and returns the work of writing their file. */
    private Runnable number(Destination destination, Rows rows, List<Change> entries) {
        RowNumbers numbers = index.allocate(rows.rows.size());
        long number = numbers.first();
        for (IndexedRow indexed : rows.indexed) {
            entries.add(indexed.numbered(number++));
        }
        return () -> changes.add(
                new StoredFile(rowFiles.write(destination, rows.rows::forEach), numbers, new RoaringBitmap()));
    }

    /**
     * Commits the edit along with whatever else {@code commit} holds.
     *
     * @return how many bytes of earlier deletions it had to write again
     * @throws CommitConflict if someone else committed first; the index must then follow before the next edit
     */
    public long commit(Commit commit) {
        if (onlyInserts && writtenChanges.isEmpty()) {
            // Readers of the feed take a commit without change files for the insert of its files.
            feed.clear();
        }
        spill();
        writtenChanges.forEach(file -> commit.changeFile(file.path(), file.partitionValues(), file.size()));
        table.commit(commit, changes, true, update);
        return changes.rewrittenBytes();
    }

    @Override
    public void close() {
        update.close();
    }
}
