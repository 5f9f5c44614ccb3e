package dev.silt.apply.quarantine;

import dev.silt.apply.batch.Rejection;
import dev.silt.apply.codec.KeyCodec;
import dev.silt.apply.quarantine.QuarantineRows.Stamp;
import dev.silt.apply.store.Conflicts;
import dev.silt.apply.store.Progress;
import dev.silt.apply.store.Replayed;
import dev.silt.core.json.VersionedJson;
import dev.silt.table.index.IndexCursor;
import dev.silt.table.keyed.Edit;
import dev.silt.table.keyed.IndexedRow;
import dev.silt.table.keyed.KeyedTable;
import dev.silt.table.log.Commit;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.log.TableDefinition;
import dev.silt.table.storage.TableFolder;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * The table of the records that a table has put aside. They are committed here first, and the table's own commit makes
 * them final: {@link #settle} takes back those whose commit never came. They are keyed by their position, so one that is
 * read again is kept once. One thread at a time uses it, and it opens no index until it has work.
 */
public final class Quarantine implements AutoCloseable {
    private static final String DOMAIN = "silt.quarantine";
    private static final TableDefinition DEFINITION =
            new TableDefinition(QuarantineRows.SCHEMA, List.of(), Map.of(), null);

    private final TableFolder folder;
    private final Function<TableFolder, KeyedTable> opener;
    private final Clock clock;
    private final QuarantineRows rows = new QuarantineRows();
    private @Nullable KeyedTable opened;
    private boolean behind = true;

    /**
     * Part of the storage format.
     *
     * @param tableVersion no row was written for a later commit of the table
     * @param released the last replay whose records have left
     */
    record State(long tableVersion, @Nullable Replayed released) {}

    public Quarantine(TableFolder folder, Function<TableFolder, KeyedTable> opener, Clock clock) {
        this.folder = folder;
        this.opener = opener;
        this.clock = clock;
    }

    /**
     * Brings it in line with its table. Call this once the table is taken over, before any commit of rows.
     *
     * @param progress the table's, if it exists
     * @param wanted creates it, so that it can be queried before the first bad record
     */
    public void settle(Optional<Progress> progress, boolean wanted) {
        Optional<Snapshot> stored = DeltaLog.latest(folder);
        if (stored.isEmpty() && !wanted) {
            return;
        }
        if (stored.flatMap(Quarantine::stateOf).isEmpty()) {
            change(state -> state, edit -> {});
        }
        Optional<State> due = dueState(stored, progress);
        if (due.isPresent()) {
            long committed = progress.map(Progress::version).orElse(-1L);
            Replayed replayed = due.get().released;
            change(
                    before -> due.get(),
                    edit -> remove(
                            edit,
                            (key, stamp) -> stamp.tableVersion() > committed
                                    || (replayed != null && replayed.took(key, stamp.version()))));
        }
    }

    /** Whether {@link #settle} would take records out, which only the table's owner may do. */
    public boolean isUnsettled(Optional<Progress> progress) {
        return dueState(DeltaLog.latest(folder), progress).isPresent();
    }

    private static Optional<State> dueState(Optional<Snapshot> stored, Optional<Progress> progress) {
        State state = stored.flatMap(Quarantine::stateOf).orElse(new State(-1, null));
        long committed = progress.map(Progress::version).orElse(-1L);
        Replayed replayed = progress.map(Progress::replayed)
                .filter(last -> stored.map(Snapshot::tableId).equals(Optional.of(last.quarantineId())))
                .orElse(state.released);
        return Optional.of(new State(Math.min(state.tableVersion, committed), replayed))
                .filter(due -> !due.equals(state));
    }

    /** Commits records ahead of the table's commit, which is to have this version. */
    public void keep(List<Rejection> rejections, long tableVersion) {
        if (!rejections.isEmpty()) {
            keepRows(sink -> rejections.forEach(rejection -> sink.accept(rows.toRow(rejection))), tableVersion);
        }
    }

    /**
     * The same for more records than memory holds.
     *
     * @param source passes rows of {@link QuarantineRows#toRow}, those of one position in a row; it may be asked again
     */
    public void keepRows(Consumer<Consumer<InternalRow>> source, long tableVersion) {
        change(state -> new State(tableVersion, state.released), edit -> {
            byte[][] previous = {null};
            source.accept(row -> {
                byte[] key = rows.keyOf(row);
                if (!Arrays.equals(key, previous[0])) {
                    put(edit, key, row, tableVersion);
                }
                previous[0] = key;
            });
        });
    }

    private void put(Edit edit, byte[] key, InternalRow row, long tableVersion) {
        byte[] held = table().index().getAll(List.of(key)).get(0);
        if (held != null) {
            edit.remove(IndexedRow.numberIn(held), key);
        }
        Stamp stamp =
                new Stamp(held == null ? tableVersion : Stamp.inIndex(held).tableVersion(), table().nextVersion());
        InternalRow stamped = QuarantineRows.stamped(row, clock.millis(), stamp);
        edit.add(stamped, true, rows.index(stamped));
        edit.endKey();
    }

    private void remove(Edit edit, BiPredicate<byte[], Stamp> gone) {
        try (IndexCursor cursor = table().index().cursor()) {
            for (byte[] key = cursor.first(new byte[] {KeyCodec.LAST}); key != null; key = cursor.next()) {
                if (gone.test(key, Stamp.inIndex(cursor.value()))) {
                    edit.remove(IndexedRow.numberIn(cursor.value()), key);
                    edit.endKey();
                }
            }
        }
    }

    public boolean hasRecords() {
        return DeltaLog.latest(folder)
                .filter(stored -> !stored.files().isEmpty())
                .isPresent();
    }

    /** Removes every record, for a full refresh. */
    public void empty() {
        if (hasRecords()) {
            Conflicts.retry(() -> {}, () -> table().empty(new Commit("FULL REFRESH")));
            behind = true;
        }
    }

    public void upkeep(Consumer<KeyedTable> step) {
        if (opened != null) {
            retrying(() -> step.accept(table()));
        }
    }

    private void change(UnaryOperator<State> next, Consumer<Edit> work) {
        retrying(() -> {
            Optional<Snapshot> before = table().snapshot();
            Optional<State> state = before.flatMap(Quarantine::stateOf);
            Commit commit = new Commit("QUARANTINE")
                    .domain(DOMAIN, VersionedJson.print(next.apply(state.orElse(new State(-1, null)))));
            try (Edit edit = table().edit(QuarantineRows.SCHEMA, List.of())) {
                work.accept(edit);
                edit.commit(state.isPresent() ? commit : commit.define(DEFINITION));
            }
        });
    }

    private static Optional<State> stateOf(Snapshot stored) {
        return stored.domain(DOMAIN, State.class);
    }

    private void retrying(Runnable work) {
        Conflicts.retry(() -> behind = true, () -> {
            KeyedTable table = table();
            if (behind) {
                table.cancelUpkeep();
                table.snapshot().ifPresent(snapshot -> {
                    table.index().mirror(snapshot, rows);
                    table.index().settle(snapshot);
                });
                behind = false;
            }
            work.run();
        });
    }

    private KeyedTable table() {
        if (opened == null) {
            opened = opener.apply(folder);
            opened.index().adopt(opened.snapshot().orElse(null), rows);
        }
        return opened;
    }

    @Override
    public void close() {
        if (opened != null) {
            opened.close();
        }
    }
}
