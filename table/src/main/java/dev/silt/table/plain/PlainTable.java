package dev.silt.table.plain;

import dev.silt.core.json.VersionedJson;
import dev.silt.table.log.Commit;
import dev.silt.table.log.CommitConflict;
import dev.silt.table.log.CommitSummary;
import dev.silt.table.log.DataFile;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.OwnedLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.log.Style;
import dev.silt.table.log.TableDefinition;
import dev.silt.table.rows.FileLayout;
import dev.silt.table.rows.NewFiles;
import dev.silt.table.storage.TableFolder;
import dev.silt.table.upkeep.Upkeep;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.slf4j.LoggerFactory;

/** A Delta table to which whole files are added, with its upkeep. One thread at a time uses it. */
public final class PlainTable {
    public static final String TRIM_DOMAIN = "silt.trimmed";

    private final TableFolder folder;
    private final Clock clock;
    private final OwnedLog log;
    private final Upkeep<PlainCompactor.Merge> upkeep;

    /** Its fields are part of the storage format. */
    record Trimmed(long through) {}

    private PlainTable(TableFolder folder, Clock clock, Style style, Executor background) {
        this.folder = folder;
        this.clock = clock;
        this.log = OwnedLog.open(folder, clock, style);
        this.upkeep = new Upkeep<>(folder, new PlainCompactor(folder, clock, log), clock, background);
    }

    /** Opens a table to which several processes may {@link #append} at once. It needs no closing. */
    public static PlainTable open(TableFolder folder, Clock clock) {
        return new PlainTable(folder, clock, Style.SHARED, Runnable::run);
    }

    /** Opens a table for its one writer, whose first commit fences the last one. */
    public static PlainTable own(TableFolder folder, Clock clock, Executor background) {
        return new PlainTable(folder, clock, Style.PLAIN, background);
    }

    public OwnedLog log() {
        return log;
    }

    public Upkeep<?> upkeep() {
        return upkeep;
    }

    /** The newest version that this writer has seen. */
    public Optional<Snapshot> snapshot() {
        return log.snapshot();
    }

    /**
     * Commits rows and domains together, and then does the upkeep that is due.
     *
     * @param rows with the definition's columns
     * @throws CommitConflict if someone else has committed since {@link #snapshot}, which then shows what they did
     */
    public void append(TableDefinition definition, Iterable<? extends InternalRow> rows, Map<String, String> domains) {
        NewFiles files = new NewFiles(
                folder,
                clock,
                FileLayout.of(snapshot().orElse(null), definition.schema(), definition.partitionColumns()));
        rows.forEach(files::write);
        Commit commit = new Commit("WRITE").define(definition);
        files.finish().forEach(file -> commit.add(file, true));
        domains.forEach(commit::domain);
        try {
            log.commit(commit);
        } catch (CommitConflict conflict) {
            files.discard();
            throw conflict;
        }
        try {
            upkeep.complete();
        } catch (CommitConflict | UncheckedIOException failure) {
            // The rows are in, and the next append tries again.
            LoggerFactory.getLogger(PlainTable.class).debug("Upkeep of {} failed", folder.resolve(""), failure);
        }
    }

    /**
     * Removes the files whose rows were all written longer ago than this. Views follow that, and Silt's streams pass over it.
     *
     * @throws CommitConflict if someone else committed first
     */
    public void expire(Duration retention) {
        List<DataFile> expired = snapshot().stream()
                .flatMap(table -> table.files().values().stream())
                .filter(file -> Duration.ofMillis(clock.millis() - file.modificationTime())
                                .compareTo(retention)
                        > 0)
                .toList();
        if (!expired.isEmpty()) {
            Commit commit = new Commit(CommitSummary.EXPIRE);
            expired.forEach(file -> commit.remove(file, true));
            log.commit(commit);
        }
    }

    /** Whether a new reader would miss rows that the table once had. */
    public static boolean isTrimmed(Snapshot table) {
        return table.domain(TRIM_DOMAIN).isPresent();
    }

    /**
     * Removes the files that a version had. Silt's streams pass over the commit.
     *
     * @throws CommitConflict if someone else committed first
     */
    public void trimThrough(long version) {
        List<DataFile> consumed = DeltaLog.at(folder, version).stream()
                .flatMap(old -> old.files().values().stream())
                .filter(file -> file.isAmong(snapshot().orElseThrow().files()))
                .toList();
        if (!consumed.isEmpty()) {
            Commit commit =
                    new Commit(CommitSummary.EXPIRE).domain(TRIM_DOMAIN, VersionedJson.print(new Trimmed(version)));
            consumed.forEach(file -> commit.remove(file, true));
            log.commit(commit);
        }
    }
}
