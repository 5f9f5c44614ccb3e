package dev.silt.apply.write;

import dev.silt.apply.ChangeCounts;
import dev.silt.apply.CommitReport;
import dev.silt.apply.OpenMode;
import dev.silt.apply.TableSummary;
import dev.silt.apply.batch.Batch;
import dev.silt.apply.batch.Milestone;
import dev.silt.apply.layout.Evolution;
import dev.silt.apply.store.Loading;
import dev.silt.apply.store.Progress;
import dev.silt.apply.store.Quarantine;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Table;
import dev.silt.table.keyed.KeyedTable;
import dev.silt.table.log.Commit;
import dev.silt.table.log.Snapshot;
import java.time.Clock;
import java.time.Duration;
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
            table.progress().loaded().requireOpenToSeeds(spec);
            if (mode == OpenMode.FULL_REFRESH) {
                try (Quarantine old = new Quarantine(tables.apply(spec.quarantineName()), clock)) {
                    old.empty();
                }
            }
        } catch (RuntimeException failure) {
            keyed.close();
            throw failure;
        }
        expiry = new Expiry(table, spec, clock);
    }

    public Evolution evolution() {
        return table.evolution();
    }

    /** Safe from any thread. */
    public Progress progress() {
        return table.progress();
    }

    /** Returns how many bytes of earlier deletions the commit wrote again. */
    public long write(Batch batch) {
        if (batch.size() == 0 && progressAfter(batch).equals(table.progress())) {
            return 0;
        }
        long started = System.nanoTime();
        table.refresh();
        return table.call(() -> commit(batch, started));
    }

    private Progress progressAfter(Batch batch) {
        Progress before = table.progress();
        return before.advanced(batch.cursors()).with(before.loaded().after(batch, spec));
    }

    private long commit(Batch batch, long startedNanos) {
        try (Pass pass = table.newPass()) {
            Loading loading = table.progress().loaded();
            BatchPass events = new BatchPass(
                    pass,
                    new Relayout(table.codec()).apply(batch),
                    loading.awaitsSeed(spec) ? loading.truncate() : null);
            ChangeCounts counts = events.run();
            counts.addSweeps(batch.milestones().stream()
                    .filter(milestone -> milestone.kind() == Milestone.Kind.SWEEP)
                    .count());
            if (!events.rejections().isEmpty() || (quarantine == null && quarantines())) {
                quarantine().keep(events.rejections());
            }
            Commit commit = new Commit("APPLY CHANGES");
            counts.asMetrics().forEach(commit::metric);
            long rewrittenBytes = table.commit(pass, commit, expiry.recordIn(progressAfter(batch)));
            Snapshot after = table.keyed().snapshot().orElseThrow();
            listener.accept(new CommitReport(
                    after.version(),
                    counts,
                    Duration.ofNanos(System.nanoTime() - startedNanos),
                    batch.oldestMessageMillis(),
                    batch.newestCommitMillis(),
                    TableSummary.rowsOf(after)));
            return rewrittenBytes;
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
