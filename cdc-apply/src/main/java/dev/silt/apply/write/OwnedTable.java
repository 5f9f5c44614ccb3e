package dev.silt.apply.write;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Evolution;
import dev.silt.apply.layout.Layout;
import dev.silt.apply.layout.OutsideAlters;
import dev.silt.apply.store.Conflicts;
import dev.silt.apply.store.EntryCodec;
import dev.silt.apply.store.Outgrown;
import dev.silt.apply.store.OutsideCommits;
import dev.silt.apply.store.Progress;
import dev.silt.core.error.UserError;
import dev.silt.core.json.VersionedJson;
import dev.silt.core.schema.FieldNames;
import dev.silt.spec.model.Table;
import dev.silt.table.erase.Purge;
import dev.silt.table.keyed.KeyedTable;
import dev.silt.table.keyed.RowIndex;
import dev.silt.table.log.Commit;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.log.TableDefinition;
import dev.silt.table.log.TableProperties;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table with its index brought up to date, on which passes run. It commits rows, cursors and definition together, and
 * catches up after other writers.
 */
final class OwnedTable {
    private static final Logger LOG = LoggerFactory.getLogger(OwnedTable.class);

    private final Table spec;
    private final KeyedTable table;
    private final Evolution evolution;
    private final Clock clock;
    private volatile Progress progress;
    private @Nullable Definition storedDefinition;
    /** The last version whose columns the layout has followed. */
    private @Nullable Snapshot known;

    private @Nullable Layout definedAs;
    private @Nullable EntryCodec codec;
    private final SeenRows seen = new SeenRows();
    private boolean behind = true;

    OwnedTable(Table spec, KeyedTable table, OpenMode mode, Clock clock) {
        Takeover takeover = new Takeover(spec, table);
        this.evolution = takeover.run(mode);
        Optional<Snapshot> snapshot = table.snapshot();
        this.spec = spec;
        this.table = table;
        this.clock = clock;
        this.known = snapshot.orElse(null);
        this.progress = snapshot.map(takeover::progress).orElse(Progress.start(0));
        this.storedDefinition = snapshot.map(takeover::definition).orElse(null);
        table.passOverPeersWhile(now -> requireNonNull(storedDefinition).includes(takeover.definition(now)));
    }

    Evolution evolution() {
        return evolution;
    }

    Progress progress() {
        return progress;
    }

    SeenRows seen() {
        return seen;
    }

    KeyedTable keyed() {
        return table;
    }

    /** Whether the table in storage lacks what the pipeline file declares. */
    boolean lacksDefinition() {
        Layout layout = evolution.current();
        return layout.isKnown()
                && table.snapshot()
                        .filter(snapshot ->
                                snapshot.schema().equals(layout.schema()) && !lacksProperties(snapshot, layout))
                        .isEmpty();
    }

    private boolean lacksProperties(Snapshot snapshot, Layout layout) {
        return !snapshot.properties()
                        .entrySet()
                        .containsAll(layout.toDelta().properties().entrySet())
                || (spec.comment() != null && !spec.comment().equals(snapshot.description()));
    }

    void refresh() {
        behind |= table.refresh();
    }

    /** Runs work that may commit on a current index, and again if another writer got in first. */
    void run(Runnable work) {
        call(() -> {
            work.run();
            return 0;
        });
    }

    long call(LongSupplier work) {
        return Conflicts.retryFor(() -> behind = true, () -> {
            prepare();
            return work.getAsLong();
        });
    }

    Pass newPass() {
        return newPass(publishes(codec().layout()));
    }

    private Pass newPass(boolean publishes) {
        return new Pass(table, codec(), progress, publishes, clock.millis());
    }

    EntryCodec codec() {
        return requireNonNull(codec);
    }

    /** Returns how many bytes of earlier deletions the commit wrote again. */
    long commit(Pass pass, Commit commit, Progress reached) {
        Layout layout = codec().layout();
        if (layout.isKnown() ? !layout.equals(definedAs) : !hasBookkeeping()) {
            commit.define(layout.toDelta());
            if (!hasColumns()) {
                commit.replacing();
            }
        }
        if (!layout.definition().equals(storedDefinition)) {
            commit.domain(Definition.DOMAIN, VersionedJson.print(layout.definition()));
        }
        commit.domain(table.share().domain(Progress.DOMAIN), version -> VersionedJson.print(reached.at(version)));
        long rewritten = pass.edit().commit(commit);
        progress = reached.at(table.nextVersion() - 1);
        storedDefinition = layout.definition();
        definedAs = layout;
        known = table.snapshot().orElseThrow();
        return rewritten;
    }

    private boolean hasBookkeeping() {
        return table.snapshot()
                .filter(snapshot -> FieldNames.spells(snapshot.schema(), Layout.BOOKKEEPING))
                .isPresent();
    }

    /** False while the Delta schema is a placeholder, or is left over from before a full refresh. */
    private boolean hasColumns() {
        return storedDefinition != null && !storedDefinition.keys().isEmpty();
    }

    private boolean publishes(Layout layout) {
        TableDefinition definition = layout.toDelta();
        String declared = definition.properties().get(TableProperties.CHANGE_FEED);
        return declared != null
                ? Boolean.parseBoolean(declared)
                : definition.allowsChangeFeed()
                        && table.snapshot().filter(Snapshot::changeFeed).isPresent();
    }

    private void prepare() {
        Snapshot snapshot = table.snapshot().orElse(null);
        OutsideCommits outside = behind && snapshot != null ? examine(snapshot) : null;
        Layout layout = evolution.current();
        if (!behind && layout.equals(codec().layout())) {
            return;
        }
        RowIndex index = table.index();
        // A column that turns the feed off must not have the index rebuilt while a snapshot arrives.
        boolean keepsRows = layout.keepsHistory()
                || layout.definition().partial()
                || publishes(layout)
                || (!seen.isEmpty() && codec().keepsRows());
        EntryCodec next = new EntryCodec(
                layout,
                index,
                keepsRows,
                Math.max(
                        Math.max(progress.generation(), layout.definition().alteredAt()),
                        snapshot == null ? 0 : Purge.lastVersion(snapshot)));
        codec = next;
        if (behind || !index.isMadeBy(next)) {
            if (!seen.isEmpty()) {
                // The rows may get other numbers.
                throw new IllegalStateException(
                        "Table " + spec.name() + " changed while a snapshot arrived, which must be read again");
            }
            table.cancelUpkeep();
            index.adopt(snapshot, next);
            if (snapshot != null) {
                catchUp(snapshot, next, outside != null && outside.removedRows());
            }
        }
        index.keepMemos(next);
        behind = false;
    }

    private OutsideCommits examine(Snapshot snapshot) {
        if (!Progress.of(snapshot, table.share()).equals(Optional.of(progress))) {
            throw new UserError(
                    "Another Silt process has written to table " + spec.name(),
                    "Run one process for each table, and stop the one that you do not want.");
        }
        OutsideCommits outside = new OutsideCommits(table.folder(), spec.name(), progress, snapshot);
        outside.requireNoUpheaval();
        if (!table.share().isWhole()) {
            followPeers(snapshot);
        }
        if (hasColumns()) {
            Definition definition = evolution.current().definition();
            evolution.adopt(snapshot, OutsideAlters.between(requireNonNull(known), snapshot, spec, definition));
        }
        known = snapshot;
        definedAs = null;
        return outside;
    }

    /** Cells are numbered by the writer that commits them first. */
    private void followPeers(Snapshot snapshot) {
        Definition theirs = snapshot.domain(Definition.DOMAIN, Definition.class).orElseThrow();
        if (!requireNonNull(storedDefinition).includes(theirs)
                && !evolution.current().definition().includes(theirs)) {
            throw new Outgrown(spec.name());
        }
        if (!hasColumns()) {
            known = snapshot;
        }
        storedDefinition = theirs;
    }

    /** A row that someone else deleted shows as an entry that Silt's last commit left and that the table now lacks. */
    private void catchUp(Snapshot snapshot, EntryCodec indexer, boolean outsideDeletes) {
        RowIndex index = table.index();
        boolean vanished = false;
        if (outsideDeletes && (index.version() >= progress.version() || mirrorLastCommit(indexer))) {
            vanished = index.follow(snapshot, indexer);
        } else {
            index.mirror(snapshot, indexer);
        }
        if (!vanished && !index.hasDisplacedRows()) {
            index.settle(snapshot);
            return;
        }
        // The change feed has these deletes already.
        try (Pass pass = newPass(false)) {
            pass.reviseAll(List.of(), (key, position, timeline) -> timeline.erase(entry -> !index.isLive(entry.row())));
            commit(pass, new Commit("REMEMBER DELETES"), progress);
        }
    }

    private boolean mirrorLastCommit(EntryCodec indexer) {
        try {
            Optional<Snapshot> last = DeltaLog.at(table.folder(), progress.version());
            last.ifPresent(snapshot -> table.index().mirror(snapshot, indexer));
            return last.isPresent();
        } catch (UncheckedIOException failure) {
            if (!(failure.getCause() instanceof NoSuchFileException)) {
                throw failure;
            }
            LOG.warn(
                    "Rows that were deleted from {} are vacuumed already, so a replay could bring them back",
                    spec.name());
            table.index().clear();
            return false;
        }
    }
}
