package dev.silt.table.keyed;

import dev.silt.table.index.IndexUpdate;
import dev.silt.table.log.Commit;
import dev.silt.table.log.Snapshot;
import dev.silt.table.upkeep.LogUpkeep;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a table healthy on background threads. The writer's own thread commits what they produce. */
final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final Duration REST_AFTER_FAILURE = Duration.ofMinutes(1);

    private final KeyedTable table;
    private final LogUpkeep logUpkeep;
    private final Clock clock;
    private final Executor background;
    private CompletableFuture<Void> tidying = CompletableFuture.completedFuture(null);
    private @Nullable CompletableFuture<List<Compaction>> compacting;
    private volatile boolean cancelled;
    private volatile Instant restUntil = Instant.MIN;
    private long examinedVersion = -1;

    Upkeep(KeyedTable table, LogUpkeep logUpkeep, Clock clock, Executor background) {
        this.table = table;
        this.logUpkeep = logUpkeep;
        this.clock = clock;
        this.background = background;
    }

    /** Commits finished work and starts what is due, without waiting. */
    void advance() {
        if (compacting != null && compacting.isDone()) {
            commit(takeCompactions());
        }
        Snapshot snapshot = table.snapshot().orElse(null);
        if (snapshot == null || clock.instant().isBefore(restUntil)) {
            return;
        }
        if (compacting == null && snapshot.version() != examinedVersion) {
            examinedVersion = snapshot.version();
            List<List<StoredFile>> runs = CompactionPolicy.choose(table.index().files());
            if (!runs.isEmpty()) {
                RowFiles rowFiles = table.rowFiles(snapshot.schema(), snapshot.partitionColumns());
                compacting = CompletableFuture.supplyAsync(
                        () -> runs.stream()
                                .map(run -> Compaction.run(run, rowFiles, () -> cancelled))
                                .toList(),
                        background);
            }
        }
        if (tidying.isDone() && logUpkeep.isDue(snapshot)) {
            tidying = CompletableFuture.runAsync(
                            () -> logUpkeep.run(snapshot, Ledger.of(snapshot).paths()), background)
                    .exceptionally(failure -> {
                        rest(failure);
                        return null;
                    });
        }
    }

    /** Does all that is due, and waits for it. */
    void complete() {
        tidying.join();
        advance();
        while (compacting != null) {
            commit(takeCompactions());
            advance();
        }
        tidying.join();
    }

    /** Gives up the compaction in hand, whose row numbers may be about to lose their meaning. */
    void cancel() {
        cancelled = true;
        takeCompactions();
        tidying.join();
        cancelled = false;
        examinedVersion = -1;
    }

    private List<Compaction> takeCompactions() {
        CompletableFuture<List<Compaction>> work = compacting;
        compacting = null;
        return work == null
                ? List.of()
                : work.exceptionally(failure -> {
                            if (!cancelled) {
                                rest(failure);
                            }
                            return List.of();
                        })
                        .join();
    }

    /** Failed upkeep loses nothing, so the table goes on. */
    private void rest(Throwable failure) {
        LOG.warn(
                "Upkeep of {} failed and will be tried again: {}",
                table.folder().resolve(""),
                String.valueOf(failure.getCause()));
        restUntil = clock.instant().plus(REST_AFTER_FAILURE);
    }

    private void commit(List<Compaction> compactions) {
        examinedVersion = -1;
        if (compactions.isEmpty()) {
            return;
        }
        FileSet files = table.index().files();
        FileChanges changes = new FileChanges(files);
        compactions.forEach(compaction -> compaction.applyTo(files, changes));
        try (IndexUpdate update = table.index().update()) {
            table.commit(new Commit("OPTIMIZE"), changes, false, update);
        }
    }
}
