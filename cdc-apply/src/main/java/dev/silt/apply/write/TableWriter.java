package dev.silt.apply.write;

import dev.silt.apply.ChangeCounts;
import dev.silt.apply.CommitReport;
import dev.silt.apply.OpenMode;
import dev.silt.apply.TableSummary;
import dev.silt.apply.batch.Batch;
import dev.silt.apply.layout.Evolution;
import dev.silt.apply.store.Quarantine;
import dev.silt.core.change.Cursor;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Table;
import dev.silt.table.keyed.KeyedTable;
import dev.silt.table.log.Commit;
import dev.silt.table.log.Snapshot;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Commits the batches of one table, and keeps the table healthy in between. One thread at a time uses it. */
public final class TableWriter implements AutoCloseable {
    private final Table spec;
    private final Function<String, KeyedTable> tables;
    private final Clock clock;
    private final Consumer<CommitReport> listener;
    private final OwnedTable table;
    private final Expiry expiry;
    private @Nullable Quarantine quarantine;
    private long rewrittenBytes;

    /** @param tables opens a table by its name */
    public TableWriter(
            Table spec,
            OpenMode mode,
            Function<String, KeyedTable> tables,
            Clock clock,
            Consumer<CommitReport> listener) {
        this.spec = spec;
        this.tables = tables;
        this.clock = clock;
        this.listener = listener;
        KeyedTable keyed = tables.apply(spec.name());
        try {
            table = new OwnedTable(spec, keyed, mode, clock);
            if (mode == OpenMode.FULL_REFRESH) {
                try (Quarantine old = new Quarantine(tables.apply(spec.quarantineName()), clock)) {
                    old.empty();
                }
            }
        } catch (RuntimeException failure) {
            keyed.close();
            throw failure;
        }
        expiry = new Expiry(table, spec.history(), clock);
    }

    public Evolution evolution() {
        return table.evolution();
    }

    /** Safe from any thread. */
    public Map<String, List<Cursor>> cursors() {
        return table.progress().flows();
    }

    /** Returns how many bytes of earlier deletions the commit wrote again. */
    public long write(Batch batch) {
        rewrittenBytes = 0;
        if (batch.size() > 0 || !table.progress().advanced(batch.cursors()).equals(table.progress())) {
            long started = System.nanoTime();
            table.refresh();
            table.run(() -> commit(batch, started));
        }
        return rewrittenBytes;
    }

    private void commit(Batch batch, long startedNanos) {
        try (Pass pass = table.newPass()) {
            BatchPass events = new BatchPass(
                    pass,
                    new Relayout(table.codec()).apply(batch),
                    table.progress().events().sequence());
            ChangeCounts counts = events.run();
            if (!events.rejections().isEmpty() || (quarantine == null && quarantines())) {
                quarantine().keep(events.rejections());
            }
            Commit commit = new Commit("APPLY CHANGES");
            counts.asMetrics().forEach(commit::metric);
            rewrittenBytes =
                    table.commit(pass, commit, expiry.recordIn(table.progress().advanced(batch.cursors())));
            Snapshot after = table.keyed().snapshot().orElseThrow();
            listener.accept(new CommitReport(
                    after.version(),
                    counts,
                    Duration.ofNanos(System.nanoTime() - startedNanos),
                    batch.oldestMessageMillis(),
                    batch.newestCommitMillis(),
                    TableSummary.rowsOf(after)));
        }
    }

    /** Looks for the commits of others, which an idle table would otherwise not see. */
    public void refresh() {
        table.refresh();
    }

    /** Moves upkeep along without waiting for it. */
    public void maintain() {
        upkeep(KeyedTable::advanceUpkeep);
    }

    /** Makes the table what the pipeline declares, even if no message came. */
    public void declare() {
        table.refresh();
        table.run(() -> {
            if (table.lacksDefinition()) {
                commit(new Batch(), System.nanoTime());
            }
        });
    }

    /** Does all upkeep that is due, and waits for it. */
    public void completeUpkeep() {
        upkeep(KeyedTable::completeUpkeep);
    }

    private void upkeep(Consumer<KeyedTable> step) {
        table.run(() -> {
            if (table.keyed().snapshot().isPresent()) {
                expiry.runIfDue();
                step.accept(table.keyed());
            }
        });
        if (quarantine != null) {
            quarantine.upkeep(step);
        }
    }

    private boolean quarantines() {
        return spec.flows().stream().anyMatch(flow -> flow.onBadRecord() == ApplyChanges.OnBadRecord.QUARANTINE);
    }

    private Quarantine quarantine() {
        if (quarantine == null) {
            quarantine = new Quarantine(tables.apply(spec.quarantineName()), clock);
        }
        return quarantine;
    }

    @Override
    public void close() {
        table.keyed().close();
        if (quarantine != null) {
            quarantine.close();
        }
    }
}
