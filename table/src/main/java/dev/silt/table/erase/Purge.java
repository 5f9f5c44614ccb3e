package dev.silt.table.erase;

import dev.silt.core.json.VersionedJson;
import dev.silt.table.keyed.ChangeType;
import dev.silt.table.keyed.Ledger;
import dev.silt.table.log.Commit;
import dev.silt.table.log.CommitSummary;
import dev.silt.table.log.DataFile;
import dev.silt.table.log.OwnedLog;
import dev.silt.table.log.PastCommits;
import dev.silt.table.log.Snapshot;
import dev.silt.table.log.Style;
import dev.silt.table.rows.RowFiles;
import dev.silt.table.storage.TableFolder;
import dev.silt.table.upkeep.FolderWalk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.roaringbitmap.RoaringBitmap;

/**
 * Takes rows out of every file of a table, and their values out of its log. Running it again completes one that was cut
 * short.
 *
 * <ol>
 *   <li>It lists the files, and then commits copies of the live ones that have such rows. That commit shows that no
 *       other writer can still commit a listed file.
 *   <li>It makes that version the start of time travel.
 *   <li>It has the earlier commits name copies too, for the streams that have not read them.
 *   <li>It deletes every listed file that is not known to be clean and needed.
 * </ol>
 */
public final class Purge {
    private static final String DOMAIN = "silt.erased";

    private final TableFolder folder;
    private final Clock clock;
    private final Unwanted unwanted;

    /** Its field is part of the storage format. */
    record Erased(long version) {}

    public Purge(TableFolder folder, Clock clock, Unwanted unwanted) {
        this.folder = folder;
        this.clock = clock;
        this.unwanted = unwanted;
    }

    /** The version of the table's last purge, or 0. An index from before it must be thrown away. */
    public static long lastVersion(Snapshot table) {
        return table.domain(DOMAIN, Erased.class).map(Erased::version).orElse(0L);
    }

    /**
     * Does nothing if there is no table. It fences the table's writer, unless the table is shared.
     *
     * @throws CommitConflict if someone else committed meanwhile
     */
    public void run(Style style) {
        OwnedLog log = OwnedLog.open(folder, clock, style);
        if (log.snapshot().isEmpty()) {
            return;
        }
        Snapshot before = style == Style.SHARED ? log.snapshot().get() : log.commit(new Commit("CLAIM"));
        try {
            Set<String> listed = Traces.paths(folder);
            CleanCopies copies = new CleanCopies(folder, clock, before, unwanted);
            Snapshot after = log.commit(replaceLiveFiles(before, copies));
            PastCommits past = new PastCommits(folder, after);
            past.cutOff(clock.millis());
            Set<String> clean = new HashSet<>();
            Traces.liveFiles(after).forEach(file -> clean.add(FolderWalk.name(file.path())));
            Predicate<String> isClean = path -> clean.contains(FolderWalk.name(path));
            past.edit(isClean, unwanted.isThePast() ? Map.of() : copyStreamedFiles(past, copies, clean));
            for (String path : listed) {
                if (!isClean.test(path)) {
                    folder.delete(path);
                }
            }
            deleteEmptyPartitions("");
            deleteEmptyPartitions(ChangeType.FOLDER);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Commit replaceLiveFiles(Snapshot table, CleanCopies copies) {
        List<DataFile> kept = new ArrayList<>();
        List<DataFile> removed = new ArrayList<>();
        long shownRows = 0;
        for (DataFile file : Traces.liveFiles(table)) {
            RoaringBitmap found = unwanted.isThePast() ? RowFiles.deletedIn(folder, file) : copies.unwantedIn(file);
            if (found.isEmpty()) {
                kept.add(file);
                continue;
            }
            RoaringBitmap deleted = RowFiles.deletedIn(folder, file);
            removed.add(file);
            shownRows += Ledger.holds(file) ? 0 : RoaringBitmap.andNotCardinality(found, deleted);
            if (copies.leavesRows(file, deleted, found)) {
                kept.add(copies.copy(file, deleted, found));
            }
        }
        Commit commit = new Commit(CommitSummary.ERASE)
                .metric("numDeletedRows", shownRows)
                .domain(DOMAIN, VersionedJson.print(new Erased(table.version() + 1)));
        boolean changesRows = shownRows > 0;
        removed.stream().filter(file -> !Ledger.holds(file)).forEach(file -> commit.remove(file, changesRows));
        kept.stream()
                .filter(file -> !Ledger.holds(file) && !table.files().containsKey(file.path()))
                .forEach(file -> commit.add(file, changesRows));
        if (removed.stream().anyMatch(Ledger::holds)) {
            Ledger.among(kept.stream()).recordIn(commit);
        }
        if (changesRows && table.changeFeed()) {
            DataFile empty = copies.emptyChangeFile(table);
            commit.changeFile(empty.path(), empty.partitionValues(), empty.size());
        }
        return commit;
    }

    /** Adds the names of those that need no copy to {@code clean}. */
    private static Map<String, DataFile> copyStreamedFiles(PastCommits past, CleanCopies copies, Set<String> clean)
            throws IOException {
        Map<String, DataFile> made = new HashMap<>();
        for (DataFile named : past.streamedFiles()) {
            String name = FolderWalk.name(named.path());
            DataFile file =
                    clean.contains(name) ? null : copies.traces().counted(named).orElse(null);
            if (file == null) {
                continue;
            }
            RoaringBitmap found = copies.unwantedIn(file);
            if (found.isEmpty()) {
                clean.add(name);
            } else {
                made.put(file.path(), copies.copy(file, new RoaringBitmap(), found));
            }
        }
        return made;
    }

    /** A folder's name holds a partition value. The parent is empty, or ends in a slash. */
    private void deleteEmptyPartitions(String parent) throws IOException {
        for (String name : folder.list(parent)) {
            String path = parent + name;
            if (name.contains("=")
                    && folder.status(path)
                            .filter(TableFolder.FileStatus::isFolder)
                            .isPresent()) {
                deleteEmptyPartitions(path + "/");
                if (folder.list(path).isEmpty()) {
                    folder.deleteFolder(path);
                }
            }
        }
    }
}
