package dev.silt.bench.workload;

import static dev.silt.bench.workload.Workload.BATCHES;
import static dev.silt.bench.workload.Workload.CATCH_UP;
import static dev.silt.bench.workload.Workload.HISTORY;
import static dev.silt.bench.workload.Workload.LATENCY;
import static dev.silt.bench.workload.Workload.LOAD;
import static dev.silt.bench.workload.Workload.SCALE;
import static dev.silt.bench.workload.Workload.SCAN;

import dev.silt.bench.contender.Contender;
import dev.silt.bench.contender.Job;
import dev.silt.bench.contender.Replica;
import dev.silt.bench.contender.Silt;
import dev.silt.bench.feed.Feed;
import dev.silt.bench.feed.FeedTopic;
import dev.silt.bench.measure.Child;
import dev.silt.bench.measure.Durations;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.measure.Usage;
import dev.silt.bench.report.Result;
import dev.silt.bench.report.Target;
import dev.silt.bench.report.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Runs a plan. A contender reads all that its topic holds, so the workloads go in the order in which the topic grows:
 * the snapshot, the changes for history, the other changes, the live ones.
 */
public record Workloads(
        Plan plan, List<Contender> contenders, String bootstrapServers, Path directory, Referee referee) {
    private static final Target WHOLE_PROCESS_TARGET = Target.ofRatio(3);
    private static final Target BATCHES_TARGET = Target.ofRatio(20);
    private static final Target HISTORY_TARGET = Target.ofRatio(50);
    private static final Target LATENCY_TARGET = Target.ofRatio(10);

    public void run() throws Exception {
        if (plan.hasAny(LOAD, HISTORY, BATCHES, SCAN, CATCH_UP, LATENCY)) {
            try (FeedTopic topic = snapshotTopic("shop.public.orders", "none", plan.rows())) {
                compare(topic);
            }
        }
        List<Contender> silt =
                contenders.stream().filter(Silt.class::isInstance).toList();
        if (plan.hasAny(SCALE) && !silt.isEmpty()) {
            scale(silt, plan.rows());
            scale(silt, plan.rows() * Plan.SCALE_FACTOR);
        }
    }

    private void compare(FeedTopic topic) throws Exception {
        List<Replica> loaded = replicas(contenders, topic, false, "load");
        if (plan.hasAny(LOAD, BATCHES, SCAN, CATCH_UP, LATENCY)) {
            var results = update(loaded, Job.Pace.FREE, plan.rows());
            if (plan.hasAny(LOAD)) {
                referee.judge(
                        "Load %s rows, against MERGE".formatted(Units.count(plan.rows())),
                        WHOLE_PROCESS_TARGET,
                        results);
            }
        }
        if (plan.hasAny(HISTORY)) {
            history(topic);
        }
        List<Replica> newest = loaded;
        if (plan.hasAny(BATCHES, SCAN, CATCH_UP)) {
            produceChanges(topic, plan.changes());
        }
        if (plan.hasAny(BATCHES, SCAN)) {
            newest = copies(loaded, "batches");
            referee.judgeBatches(
                    inBatches(plan.changes()) + ", against MERGE",
                    BATCHES_TARGET,
                    update(newest, Job.Pace.BATCHES, plan.changes()));
        }
        if (plan.hasAny(SCAN) && newest.get(0).contender() instanceof Silt) {
            referee.judgeScans(loaded.get(0), newest.get(0));
        }
        if (plan.hasAny(CATCH_UP)) {
            newest = copies(loaded, "catch-up");
            String work = "Catch up %s changes, against MERGE".formatted(Units.count(plan.changes()));
            referee.judge(work, WHOLE_PROCESS_TARGET, update(newest, Job.Pace.FREE, plan.changes()));
        }
        if (plan.hasAny(LATENCY)) {
            latency(topic, copies(newest, "latency"));
        }
    }

    private void history(FeedTopic topic) throws Exception {
        List<Replica> replicas = replicas(contenders, topic, true, "history");
        update(replicas, Job.Pace.FREE, plan.rows());
        produceChanges(topic, plan.historyChanges());
        String work = inBatches(plan.historyChanges()) + " as SCD 2, against AUTO CDC";
        referee.judgeBatches(work, HISTORY_TARGET, update(replicas, Job.Pace.BATCHES, plan.historyChanges()));
    }

    private void latency(FeedTopic topic, List<Replica> replicas) throws Exception {
        Map<Replica, Result> results = new LinkedHashMap<>();
        for (Replica replica : replicas) {
            Progress.say("latency: running %s", replica.contender().name());
            try (Child child = replica.start(Job.Pace.CONTINUOUS)) {
                Durations delays = new LiveFeed(topic, child).measure(plan.warmUp(), plan.window());
                String detail = "p50 %s, max %s"
                        .formatted(Units.seconds(delays.percentile(50)), Units.seconds(delays.percentile(100)));
                Result result = new Result(delays.percentile(99), child.stop(), detail);
                Progress.say(
                        "latency: p99 %s, %s; %s",
                        Units.seconds(result.time()), detail, Units.describe(result.usage()));
                results.put(replica, result);
            }
        }
        if (referee.checksTables()) {
            // Each side has missed what was produced after it stopped.
            topic.produceHeldChanges();
            for (Replica replica : replicas) {
                replica.update(Job.Pace.FREE);
            }
        }
        String work = "p99 from produce to readable at %s changes/s for %d s, against MERGE"
                .formatted(
                        Units.count(LiveFeed.CHANGES_PER_SECOND), plan.window().toSeconds());
        referee.judge(work, LATENCY_TARGET, results);
    }

    private void scale(List<Contender> silt, int rows) throws Exception {
        // Compressed at both sizes, so that the larger fits a small disk and the two stay comparable.
        try (FeedTopic topic = snapshotTopic("scale" + rows + ".public.orders", "lz4", rows)) {
            List<Replica> replicas = replicas(silt, topic, false, "scale-" + rows);
            String size = "Scale, %s rows: ".formatted(Units.count(rows));
            referee.judge(size + "load", Target.NO_RATIO, update(replicas, Job.Pace.FREE, rows));
            produceChanges(topic, plan.changes());
            referee.judge(
                    size + inBatches(plan.changes()),
                    Target.NO_RATIO,
                    update(replicas, Job.Pace.BATCHES, plan.changes()));
        }
    }

    private FeedTopic snapshotTopic(String name, String compression, int rows) throws Exception {
        Progress.say("producing %,d snapshot rows", rows);
        var topic = new FeedTopic(bootstrapServers, name, compression, new Feed(plan.seed(), rows));
        topic.produceSnapshot();
        return topic;
    }

    private static void produceChanges(FeedTopic topic, int total) {
        Progress.say("producing changes, up to %,d", total);
        topic.produceChangesUpTo(total);
    }

    private List<Replica> replicas(List<Contender> sides, FeedTopic topic, boolean history, String name) {
        return sides.stream()
                .map(side -> new Replica(
                        side,
                        topic,
                        history,
                        directory.resolve(side.name().toLowerCase(Locale.ROOT)).resolve(name)))
                .toList();
    }

    private static List<Replica> copies(List<Replica> replicas, String name) throws IOException {
        List<Replica> copies = new ArrayList<>();
        for (Replica replica : replicas) {
            copies.add(replica.copyAs(name));
        }
        return copies;
    }

    private static Map<Replica, Result> update(List<Replica> replicas, Job.Pace pace, int events) throws Exception {
        Map<Replica, Result> results = new LinkedHashMap<>();
        for (Replica replica : replicas) {
            Usage usage = replica.update(pace);
            String detail =
                    "%s each, commits: %d".formatted(Units.microsEach(usage.elapsed(), events), usage.dataCommits());
            if (pace == Job.Pace.BATCHES && usage.commitGaps().count() > 0) {
                detail += ", median batch " + Units.seconds(usage.commitGaps().percentile(50));
            }
            results.put(replica, new Result(usage.elapsed(), usage, detail));
        }
        return results;
    }

    private static String inBatches(int changes) {
        return "%s changes in batches of %s".formatted(Units.count(changes), Units.count(Job.BATCH_CHANGES));
    }
}
