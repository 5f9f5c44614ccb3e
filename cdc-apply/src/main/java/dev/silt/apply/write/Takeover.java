package dev.silt.apply.write;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.flow.DeclaredSources;
import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Evolution;
import dev.silt.apply.layout.Layout;
import dev.silt.apply.layout.OutsideAlters;
import dev.silt.apply.layout.StoredRenames;
import dev.silt.apply.quarantine.Quarantine;
import dev.silt.apply.store.Conflicts;
import dev.silt.apply.store.OutsideCommits;
import dev.silt.apply.store.Progress;
import dev.silt.apply.store.QueryState;
import dev.silt.apply.store.RouteBroken;
import dev.silt.apply.store.Sharing;
import dev.silt.core.error.UserError;
import dev.silt.core.json.VersionedJson;
import dev.silt.spec.model.Table;
import dev.silt.table.keyed.KeyedTable;
import dev.silt.table.log.Commit;
import dev.silt.table.log.CommitSummary;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.log.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.apache.spark.sql.types.StructType;

/** Makes a process the one writer of a table or of a share, and finds where the last one stopped. */
final class Takeover {
    private final Table spec;
    private final KeyedTable table;
    private long resumedAt = -1;

    Takeover(Table spec, KeyedTable table) {
        this.spec = spec;
        this.table = table;
    }

    /** The pipeline is checked against the table first, so that a wrong one does not fence a running writer. */
    Evolution run(OpenMode mode) {
        AtomicReference<Evolution> taken = new AtomicReference<>();
        Conflicts.retry(() -> {}, () -> taken.set(attempt(mode)));
        return requireNonNull(taken.get());
    }

    /** Follows the takeover of a whole table. */
    static void settle(Table spec, OpenMode mode, KeyedTable table, Quarantine quarantine) {
        Optional<Progress> progress = table.snapshot().flatMap(Progress::of);
        progress.ifPresent(found -> found.loaded().requireOpenToSeeds(spec));
        if (mode == OpenMode.FULL_REFRESH) {
            quarantine.empty();
        }
        quarantine.settle(progress, spec.quarantines());
    }

    private Evolution attempt(OpenMode mode) {
        Snapshot snapshot = table.snapshot().orElse(null);
        if (snapshot == null && mode == OpenMode.RESUME) {
            throw new UserError(
                    "Table " + spec.name() + " does not exist yet, so there is nothing to resume", "Use `silt run`.");
        }
        long version = table.nextVersion();
        if (snapshot == null || mode == OpenMode.FULL_REFRESH) {
            Evolution evolution = evolution(Definition.blank(spec), new StructType());
            if (snapshot != null) {
                table.empty(commit("FULL REFRESH", Definition.blank(spec), Progress.start(version))
                        .removeDomain(QueryState.DOMAIN));
            }
            return evolution;
        }
        QueryState.requireKind(spec, snapshot);
        if (mode == OpenMode.RESUME && progress(snapshot).generation() != resumedAt) {
            Snapshot restored = outside(snapshot).restored();
            table.restoreLedger(
                    restored,
                    commit(
                            "RESUME",
                            followAlters(restored, snapshot),
                            progress(restored).restoredAt(version)));
            resumedAt = version;
        }
        return claim(table.snapshot().orElseThrow());
    }

    /** The commit that claims the table also gives its stored columns the names that the pipeline has for them. */
    private Evolution claim(Snapshot snapshot) {
        OutsideCommits outside = outside(snapshot);
        outside.requireNoUpheaval();
        Definition stored = followAlters(snapshot, snapshot);
        StoredRenames renames = new StoredRenames(spec, stored, snapshot.schema());
        Definition definition =
                renames.renamed().isEmpty() ? stored : stored.altered(renames.renamed(), table.nextVersion());
        StructType schema = renames.schema();
        Evolution evolution = evolution(definition, schema);
        List<String> partitionColumns =
                snapshot.partitionColumns().stream().map(renames::nameOf).toList();
        Layout layout = evolution.current();
        if (layout.isKnown() && !layout.partitionColumns().equals(partitionColumns)) {
            throw new UserError(
                    "Table " + spec.name() + " is partitioned by " + partitionColumns + ", not by "
                            + spec.partitionBy(),
                    "Set partition_by to that, or rebuild the table with --full-refresh.");
        }
        if (renames.renamed().isEmpty()) {
            table.alterAmongWriters(
                    this::claimOf,
                    now -> now.epoch() == snapshot.epoch()
                            && now.domain(Definition.DOMAIN).equals(snapshot.domain(Definition.DOMAIN)));
            return evolution;
        }
        if (!table.share().isWhole()) {
            throw new RouteBroken(new IllegalStateException("Columns of table " + spec.name() + " have to be renamed"));
        }
        TableDefinition renamed = new TableDefinition(schema, partitionColumns, spec.properties(), spec.comment())
                .withChangeFeedIf(spec.changeFeedWanted());
        // Progress stays at its version, since the index has yet to follow what others have done after it.
        Commit commit = commit(renames.joins() ? "JOIN COLUMNS" : "RENAME COLUMN", definition, progress(snapshot));
        if (!renames.joins()) {
            table.alter(commit.define(renamed).renaming(renames.renamed()));
        } else if (outside.removedRows()) {
            throw new UserError(
                    "Another writer has changed rows of table " + spec.name() + ", whose columns renamed_columns joins",
                    "Let the table commit once without the entries for "
                            + renames.renamed().keySet() + ".");
        } else {
            table.rewrite(renamed, renames.joiner(), commit);
        }
        return evolution;
    }

    private Commit claimOf(Snapshot snapshot) {
        Commit claim = new Commit("CLAIM");
        if (table.share().isWhole() && Sharing.end(snapshot, claim)) {
            claim.domain(Progress.DOMAIN, VersionedJson.print(progress(snapshot)));
        }
        return claim;
    }

    /** The definition that one version holds, with the renames and drops that others have made until another. */
    private Definition followAlters(Snapshot holder, Snapshot now) {
        Definition definition = definition(holder);
        long written = Math.max(progress(holder).version(), definition.alteredAt());
        if (definition.keys().isEmpty() || !othersHaveCommitted(written, now)) {
            return definition;
        }
        Optional<Snapshot> before = DeltaLog.at(table.folder(), written);
        if (before.isEmpty()) {
            OutsideAlters.requireNone(now, spec, definition);
            return definition;
        }
        OutsideAlters alters = OutsideAlters.between(before.get(), now, spec, definition);
        return alters.isEmpty()
                ? definition
                : definition.without(alters.dropped()).altered(alters.renamed(), now.version());
    }

    /** Spares most starts from reading the log a second time. */
    private boolean othersHaveCommitted(long since, Snapshot now) {
        return LongStream.rangeClosed(since + 1, now.version())
                .anyMatch(version -> DeltaLog.commit(table.folder(), version)
                        .filter(CommitSummary::bySilt)
                        .isEmpty());
    }

    private Evolution evolution(Definition definition, StructType schema) {
        Evolution evolution = new Evolution(spec, definition, schema);
        spec.flows().forEach(flow -> DeclaredSources.admit(spec, flow, evolution));
        return evolution;
    }

    Progress progress(Snapshot snapshot) {
        return Progress.of(snapshot, table.share()).orElseThrow(this::foreign);
    }

    Definition definition(Snapshot snapshot) {
        return snapshot.domain(Definition.DOMAIN, Definition.class).orElseThrow(this::foreign);
    }

    private OutsideCommits outside(Snapshot snapshot) {
        return new OutsideCommits(table.folder(), spec.name(), progress(snapshot), snapshot);
    }

    private UserError foreign() {
        return Progress.missingIn(table.folder());
    }

    /** It ends any sharing. */
    Commit commit(String operation, Definition definition, Progress progress) {
        Commit commit = new Commit(operation);
        table.snapshot().ifPresent(snapshot -> Sharing.end(snapshot, commit));
        return commit.domain(Definition.DOMAIN, VersionedJson.print(definition))
                .domain(Progress.DOMAIN, VersionedJson.print(progress));
    }
}
