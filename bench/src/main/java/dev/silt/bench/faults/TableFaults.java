package dev.silt.bench.faults;

import static java.util.Objects.requireNonNull;

import dev.silt.bench.faults.StorageProxy.Effect;
import dev.silt.bench.faults.StorageProxy.Trap;
import dev.silt.bench.measure.Progress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.sql.delta.DeltaConcurrentModificationException;

/** What others do to one table or its topic. Each lasts until that table has moved on. */
record TableFaults(Site site, OtherEngine spark, Operator operator, Random random, AtomicInteger turn) {
    private static final int DELETED_KEYS = 10;

    Outcome strike(Fault fault) throws Exception {
        List<Target> tables = site.tables.stream()
                .filter(table -> fault != Fault.PARTITION_ADDED || table.source instanceof TopicSource)
                .toList();
        Target table = tables.get(turn.incrementAndGet() % tables.size());
        Progress.say("%s: %s", table.name, fault.words);
        table.wasRemedied = false;
        table.isClaimed = true;
        long gapStart = table.checker.newest() + 1;
        boolean hasGap =
                table.source instanceof DatabaseSource && (fault == Fault.TOPIC_RECREATED || fault == Fault.RETENTION);
        if (hasGap) {
            table.source.sent().gap(gapStart, Long.MAX_VALUE);
        }
        boolean struck = inject(fault, table);
        awaitMove(table);
        if (table.expected != null) {
            Patience.require("the remedy to end", () -> !operator.isBusy());
            awaitMove(table);
        }
        if (hasGap) {
            table.source.sent().gap(gapStart, table.source.clock());
        }
        Outcome outcome =
                table.wasRemedied ? Outcome.stopped(requireNonNull(table.expected)) : Outcome.healedIf(struck);
        table.expected = null;
        table.isClaimed = false;
        return outcome;
    }

    private boolean inject(Fault fault, Target table) throws Exception {
        return switch (fault) {
            case OPTIMIZE -> commit("OPTIMIZE %s", table);
            case VACUUM -> commit("VACUUM %s", table);
            case DELETE -> {
                int first = random.nextInt(Source.KEYS - DELETED_KEYS);
                yield commit("DELETE FROM %s WHERE id >= " + first + " AND id < " + (first + DELETED_KEYS), table);
            }
            case RESTORE -> {
                long version = table.checker.version();
                awaitMove(table);
                table.expected = Remedy.RESUME;
                yield commit("RESTORE %s TO VERSION AS OF " + version, table);
            }
            case PARTITION_ADDED -> {
                synchronized (site.brokerLock) {
                    yield ((TopicSource) table.source).addPartition();
                }
            }
            case TOPIC_RECREATED -> recreateTopic(table);
            case RETENTION -> expireTopic(table);
            default -> throw new IllegalArgumentException(fault.name());
        };
    }

    /** Spark would lose each race, so Silt's commits are held up meanwhile, and lose theirs. */
    private boolean commit(String statement, Target table) throws Exception {
        Trap commits = site.proxy.trap(
                Effect.HOLD, Integer.MAX_VALUE, request -> request.committed().equals(Optional.of(table.name)));
        try (commits) {
            Patience.require(
                    "a commit to " + table.name, () -> !commits.caught().isEmpty());
            table.checker.catchUp();
            long before = table.checker.outsideCommits();
            spark.run(statement, table);
            table.checker.catchUp();
            return table.checker.outsideCommits() > before;
        } catch (DeltaConcurrentModificationException lostToAnEarlierCommit) {
            return false;
        }
    }

    private boolean recreateTopic(Target table) throws Exception {
        table.expected = remedyForGap(table);
        synchronized (site.brokerLock) {
            if (table.source instanceof TopicSource topic) {
                topic.recreate();
            } else {
                site.admin
                        .deleteTopics(List.of(Installation.CAPTURED_TOPIC))
                        .all()
                        .get();
            }
        }
        return true;
    }

    /** A reader falls behind while its table is paused. */
    private boolean expireTopic(Target table) throws Exception {
        table.expected = remedyForGap(table);
        site.silt.type("pause", table.name);
        long paused = table.source.clock();
        Patience.require("more changes", () -> table.source.clock() > paused + 4L * Source.BURST);
        boolean struck;
        synchronized (site.brokerLock) {
            struck = table.source instanceof TopicSource topic
                    ? !topic.expire().equals(table.checker.reached())
                    : expireCapturedTopic();
        }
        site.silt.type("resume", table.name);
        return struck;
    }

    /** Capture may be down, and so behind too: only a table that stops shows that it was overtaken. */
    private boolean expireCapturedTopic() throws Exception {
        var partition = new TopicPartition(Installation.CAPTURED_TOPIC, 0);
        site.admin
                .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(-1)))
                .all()
                .get();
        return false;
    }

    private static Remedy remedyForGap(Target table) {
        return table.source instanceof TopicSource ? Remedy.REBUILD : Remedy.RESYNC;
    }

    private static void awaitMove(Target table) throws Exception {
        Patience.require(table.name + " to move on", table.movesOn()::getAsBoolean);
    }
}
