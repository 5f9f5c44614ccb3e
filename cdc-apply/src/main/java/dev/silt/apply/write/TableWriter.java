package dev.silt.apply.write;

import dev.silt.apply.batch.Batch;
import dev.silt.apply.batch.Milestone;
import dev.silt.apply.batch.Rejection;
import dev.silt.apply.layout.Evolution;
import dev.silt.apply.quarantine.Quarantine;
import dev.silt.apply.report.ChangeCounts;
import dev.silt.apply.report.CommitReport;
import dev.silt.apply.store.Progress;
import dev.silt.apply.store.TableSummary;
import dev.silt.core.expect.FlowCounts;
import dev.silt.spec.model.Table;
import dev.silt.table.keyed.KeyedTable;
import dev.silt.table.log.Commit;
import dev.silt.table.log.Share;
import dev.silt.table.log.Snapshot;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Commits the batches of one table, and keeps the table healthy in between. One thread at a time uses it. */
public final class TableWriter implements AutoCloseable {
    private static final FlowCounts REFUSED = new FlowCounts(0, -1, 0, 1, 0, Map.of());

    /** A successor reads all commits since a writer's last, so an idle one among busy ones commits now and then. */
    private static final int MOST_VERSIONS_BEHIND = 256;

    private final Table spec;

    private final Consumer<CommitReport> listener;
    private final OwnedTable table;
    private final Expiry expiry;
    private final Quarantine quarantine;

    /** It closes the table and the quarantine. */
    public TableWriter(
            Table spec,
            OpenMode mode,
            KeyedTable keyed,
            Quarantine quarantine,
            Clock clock,
            Consumer<CommitReport> listener) {
        this.spec = spec;
        this.quarantine = quarantine;

        this.listener = listener;

        try {
            table = new OwnedTable(spec, keyed, mode, clock);
            if (keyed.share().isWhole()) {
                Takeover.settle(spec, mode, keyed, quarantine);
            }
        } catch (RuntimeException failure) {
            keyed.close();
            quarantine.close();
            throw failure;
        }
        expiry = new Expiry(table, spec, clock);
    }

    public Evolution evolution() {
        return table.evolution();
    }

    public Share share() {
        return table.keyed().share();
    }

    public Duration othersTurns() {
        return table.keyed().othersTurns();
    }

    public long nextVersion() {
        return table.keyed().nextVersion();
    }

    /** Safe from any thread. */
    public Optional<Snapshot> snapshot() {
        return table.keyed().snapshot();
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
            SnapshotEffects snapshots = new SnapshotEffects(pass, table.seen());
            BatchPass events =
                    new BatchPass(pass, new Relayout(table.codec()).apply(batch), table.progress(), snapshots);
            ChangeCounts counts = events.run();
            counts.addSweeps(batch.milestones().stream()
                    .filter(milestone -> milestone.kind() == Milestone.Kind.SWEEP && pass.countsForTable())
                    .count());
            List<Rejection> rejections = events.rejections();
            counts.addQuarantined(rejections.size());
            // A share's records are final at once: no version of the table says which of them all its writers have
            // passed.
            quarantine.keep(
                    rejections,
                    share().isWhole() ? nextVersion() : table.progress().generation());
            Commit commit = new Commit("APPLY CHANGES");
            counts.asMetrics().forEach(commit::metric);
            Map<String, FlowCounts> flows = flowCounts(batch, rejections, events.writtenBefore());
            flows.forEach((flow, ofFlow) -> ofFlow.asMetrics(flow).forEach(commit::metric));
            long rewrittenBytes = table.commit(pass, commit, expiry.recordIn(progressAfter(batch)));
            snapshots.committed();
            Snapshot after = table.keyed().snapshot().orElseThrow();
            listener.accept(new CommitReport(
                    after.version(),
                    counts,
                    Duration.ofNanos(System.nanoTime() - startedNanos),
                    batch.oldestMessageMillis(),
                    batch.newestCommitMillis(),
                    TableSummary.rowsOf(after),
                    flows));
            return rewrittenBytes;
        }
    }

    /** The flows counted a change as written before it was applied. */
    private static Map<String, FlowCounts> flowCounts(
            Batch batch, List<Rejection> rejections, Map<String, Long> writtenBefore) {
        Set<List<Object>> counted =
                batch.rejections().stream().map(Rejection::place).collect(Collectors.toSet());
        Map<String, FlowCounts> flows = new TreeMap<>(batch.counts());
        rejections.stream()
                .filter(rejection -> !counted.contains(rejection.place()))
                .forEach(rejection -> flows.merge(rejection.flow(), REFUSED, FlowCounts::plus));
        writtenBefore.forEach(
                (flow, count) -> flows.merge(flow, new FlowCounts(0, -count, 0, 0, 0, Map.of()), FlowCounts::plus));
        return flows;
    }

    /** Looks for the commits of others, which an idle table would otherwise not see. */
    public void refresh() {
        table.refresh();
    }

    /** Moves upkeep along without waiting for it. */
    public void maintain() {
        if (!share().isWhole() && nextVersion() - progress().version() > MOST_VERSIONS_BEHIND) {
            table.run(() -> commit(new Batch(), System.nanoTime()));
        }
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
                // Expiry gives rows other numbers.
                if (table.seen().isEmpty()) {
                    expiry.runIfDue();
                }
                step.accept(table.keyed());
            }
        });
        quarantine.upkeep(step);
    }

    @Override
    public void close() {
        table.keyed().close();
        quarantine.close();
    }
}
