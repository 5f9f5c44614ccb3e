package dev.silt.append.store;

import dev.silt.apply.quarantine.QuarantineRows;
import dev.silt.apply.store.TableSummary;
import dev.silt.core.json.VersionedJson;
import dev.silt.table.keyed.BagEdit;
import dev.silt.table.keyed.BagTable;
import dev.silt.table.keyed.Bags;
import dev.silt.table.log.Commit;
import dev.silt.table.log.DataFile;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.OwnedLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.log.TableDefinition;
import dev.silt.table.rows.FileLayout;
import dev.silt.table.storage.TableFolder;
import dev.silt.table.upkeep.Upkeep;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/**
 * The rows of a view's result that are put aside. They change in one commit just before the view's, and that is undone if
 * the view's never comes. One thread at a time uses it.
 */
final class ViewQuarantine {
    private static final String DOMAIN = "silt.viewQuarantine";
    private static final StructType SCHEMA = QuarantineRows.SCHEMA;
    private static final TableDefinition DEFINITION = new TableDefinition(SCHEMA, List.of(), Map.of(), null);
    private static final StructType COMPARED =
            new StructType().add(SCHEMA.apply("rule")).add(SCHEMA.apply("row"));
    private static final int QUARANTINED_AT = SCHEMA.fieldIndex("quarantined_at");
    private static final int TABLE_VERSION = SCHEMA.fieldIndex("__table_version");
    private static final int VERSION = SCHEMA.fieldIndex("__version");

    private final TableFolder folder;
    private final Clock clock;
    private final OwnedLog log;
    private final BagTable bag;

    /**
     * Part of the storage format.
     *
     * @param tableVersion that the view's commit for the last change was to have
     * @param before the quarantine's version before that change
     * @param numbered how many rows have been given a number since the last replacement
     */
    record State(long tableVersion, long before, long numbered) {
        static final State NEW = new State(-1, -1, 0);
    }

    ViewQuarantine(TableFolder folder, Bags bags, Clock clock) {
        this.folder = folder;
        this.clock = clock;
        log = OwnedLog.open(folder, clock);
        bag = bags.open(folder, log, all -> new FileLayout(COMPARED, List.of()));
    }

    /** So that it can be queried before the first row is put aside. */
    void create() {
        if (log.snapshot().isEmpty()) {
            log.commit(new Commit("QUARANTINE").define(DEFINITION));
        }
    }

    long rows() {
        return log.snapshot().map(TableSummary::rowsOf).orElse(0L);
    }

    /** Looks for the commits of others. */
    void refresh() {
        log.refresh();
    }

    /** Whether the last change was for a later commit of the view. */
    boolean isAheadOf(long tableVersion) {
        return state().tableVersion > tableVersion;
    }

    /** If its earlier files are gone it is left empty, which the view's next edit notices. */
    void undo() {
        Snapshot now = log.snapshot().orElseThrow();
        Optional<Snapshot> before = DeltaLog.at(folder, state().before)
                .filter(old -> old.files().values().stream().allMatch(file -> file.existsIn(folder)));
        Map<String, DataFile> wanted = before.map(Snapshot::files).orElse(Map.of());
        Commit commit = new Commit("QUARANTINE");
        notIn(wanted, now.files()).forEach(file -> commit.remove(file, true));
        notIn(now.files(), wanted).forEach(file -> commit.add(file, true));
        bag.noteReplaced();
        log.commit(commit.domain(DOMAIN, VersionedJson.print(new State(-1, -1, stateOf(before).numbered))));
    }

    private static Stream<DataFile> notIn(Map<String, DataFile> others, Map<String, DataFile> files) {
        return files.values().stream().filter(file -> !file.isAmong(others));
    }

    void replace(WrittenBatch batch, long tableVersion) {
        if (rows() > 0 || batch.counts().quarantined() > 0) {
            Commit commit = new Commit("QUARANTINE").define(DEFINITION).replacing();
            log.snapshot().ifPresent(old -> old.files().values().forEach(file -> commit.remove(file, true)));
            commit(commit, batch, 0, tableVersion);
            bag.noteReplaced();
        }
    }

    /** @throws EditRefused if it lacks a row that is to go */
    void change(WrittenBatch batch, long tableVersion) {
        if (batch.counts().quarantined() > 0
                || (batch.effect() instanceof Effect.Edit edit && edit.released() != null)) {
            create();
            commit(new Commit("QUARANTINE"), batch, state().numbered, tableVersion);
            bag.noteEdited();
        }
    }

    private void commit(Commit commit, WrittenBatch batch, long numbered, long tableVersion) {
        long before = log.snapshot().map(Snapshot::version).orElse(-1L);
        BagEdit edit = bag.edit(FileLayout.of(log.snapshot().orElse(null), SCHEMA, List.of()), false);
        try {
            batch.rejected().read(numbered, row -> {
                row.setLong(QUARANTINED_AT, clock.millis() * 1000);
                row.setLong(TABLE_VERSION, tableVersion);
                row.setLong(VERSION, before + 1);
                edit.add(row);
            });
            if (batch.effect() instanceof Effect.Edit change && change.released() != null) {
                change.released().read(0, edit::remove);
            }
            bag.describe(edit, commit);
        } catch (RuntimeException failure) {
            edit.discard();
            throw failure;
        }
        edit.release();
        State state = new State(tableVersion, before, numbered + batch.counts().quarantined());
        log.commit(commit.domain(DOMAIN, VersionedJson.print(state)));
    }

    private State state() {
        return stateOf(log.snapshot());
    }

    private static State stateOf(Optional<Snapshot> stored) {
        return stored.flatMap(table -> table.domain(DOMAIN, State.class)).orElse(State.NEW);
    }

    Upkeep<?> upkeep() {
        return bag.upkeep();
    }

    void close() {
        bag.close();
    }
}
