package dev.silt.apply.write;

import dev.silt.apply.OpenMode;
import dev.silt.apply.flow.FlowSink;
import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Evolution;
import dev.silt.apply.layout.Layout;
import dev.silt.apply.store.Conflicts;
import dev.silt.apply.store.OutsideCommits;
import dev.silt.apply.store.Progress;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.Table;
import dev.silt.table.keyed.Domains;
import dev.silt.table.keyed.KeyedTable;
import dev.silt.table.log.Commit;
import dev.silt.table.log.Snapshot;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Makes a process the one writer of a table, and finds where the last one stopped. */
final class Takeover {
    private final Table spec;
    private final KeyedTable table;

    Takeover(Table spec, KeyedTable table) {
        this.spec = spec;
        this.table = table;
    }

    /** The pipeline is checked against the table first, so that a wrong one does not fence a running writer. */
    void run(OpenMode mode) {
        Conflicts.retry(() -> {}, () -> {
            Snapshot snapshot = table.snapshot().orElse(null);
            if (snapshot == null && mode == OpenMode.RESUME) {
                throw new UserError(
                        "Table " + spec.name() + " does not exist yet, so there is nothing to resume",
                        "Use `silt run`.");
            }
            if (snapshot == null) {
                return;
            }
            long version = table.nextVersion();
            switch (mode) {
                case CONTINUE -> {
                    outside(snapshot).requireNoUpheaval();
                    Layout layout = evolution(snapshot).current();
                    if (layout.isKnown() && !layout.partitionColumns().equals(snapshot.partitionColumns())) {
                        throw new UserError(
                                "Table " + spec.name() + " is partitioned by " + snapshot.partitionColumns()
                                        + ", not by " + spec.partitionBy(),
                                "Set partition_by as it was, or rebuild the table with --full-refresh.");
                    }
                    table.claim();
                }
                case FULL_REFRESH -> {
                    evolution(null);
                    table.empty(commit("FULL REFRESH", Definition.blank(spec), Progress.start(version)));
                }
                case RESUME -> {
                    Snapshot restored = outside(snapshot).restored();
                    table.restoreLedger(
                            restored,
                            commit(
                                    "RESUME",
                                    definition(restored),
                                    progress(restored).restoredAt(version)));
                }
            }
        });
    }

    Evolution evolution(@Nullable Snapshot snapshot) {
        Evolution evolution = snapshot == null
                ? new Evolution(spec, Definition.blank(spec), new StructType())
                : new Evolution(spec, definition(snapshot), snapshot.schema());
        spec.flows().forEach(flow -> FlowSink.admitDeclared(spec, flow, evolution));
        return evolution;
    }

    Progress progress(Snapshot snapshot) {
        return Progress.of(snapshot).orElseThrow(this::foreign);
    }

    Definition definition(Snapshot snapshot) {
        return Domains.read(snapshot, Definition.DOMAIN, Definition.class).orElseThrow(this::foreign);
    }

    private OutsideCommits outside(Snapshot snapshot) {
        return new OutsideCommits(table.folder(), spec.name(), progress(snapshot), snapshot);
    }

    private UserError foreign() {
        return new UserError(
                "The Delta table at " + table.folder().resolve("")
                        + " has no Silt offsets: another program made it, or it is a clone",
                "Choose another name or storage, or replace its rows with --full-refresh.");
    }

    private static Commit commit(String operation, Definition definition, Progress progress) {
        return new Commit(operation)
                .domain(Definition.DOMAIN, Domains.print(definition))
                .domain(Progress.DOMAIN, Domains.print(progress));
    }
}
