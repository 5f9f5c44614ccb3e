package dev.silt.bench.cli;

import dev.silt.bench.contender.Contender;
import dev.silt.bench.contender.Silt;
import dev.silt.bench.contender.SparkPeer;
import dev.silt.bench.crash.Crashes;
import dev.silt.bench.crash.pipeline.PipelineCrashes;
import dev.silt.bench.crash.pipeline.Shop;
import dev.silt.bench.database.DatabasePipeline;
import dev.silt.bench.database.DatabasePlan;
import dev.silt.bench.database.DatabaseRace;
import dev.silt.bench.database.ManyTables;
import dev.silt.bench.feed.FeedBroker;
import dev.silt.bench.peer.PipelinePeerJob;
import dev.silt.bench.pipeline.Arena;
import dev.silt.bench.pipeline.Hops;
import dev.silt.bench.pipeline.TopicRaces;
import dev.silt.bench.sales.FileFormat;
import dev.silt.bench.view.Field;
import dev.silt.bench.view.ShopViews;
import dev.silt.bench.view.TpchViews;
import dev.silt.bench.view.ViewOptions;
import dev.silt.bench.workload.Plan;
import dev.silt.bench.workload.Referee;
import dev.silt.bench.workload.Workload;
import dev.silt.bench.workload.Workloads;
import dev.silt.ingest.broker.EmbeddedBroker;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the workloads of a plan in turn. */
record Races(Plan plan, List<Contender> contenders, Path directory, Referee referee) {
    void runWithBroker(DatabasePlan databasePlan, PipelinePeerJob.Gold peerGold) throws Exception {
        try (EmbeddedBroker broker = EmbeddedBroker.start(directory.resolve("kafka"), FeedBroker.OVERRIDES)) {
            new Workloads(plan, contenders, broker.bootstrapServers(), directory, referee).run();
            racePipelines(
                    peerGold,
                    new Arena(
                            plan,
                            find(Silt.class),
                            find(SparkPeer.class),
                            broker.bootstrapServers(),
                            directory,
                            referee));
            if (plan.hasAny(Workload.DATABASE)) {
                new DatabaseRace(databasePlan, broker.bootstrapServers(), directory.resolve("database"), referee)
                        .run(contenders);
            }
            if (contenders.get(0) instanceof Silt silt) {
                List<String> launcher = List.of(silt.launcher());
                if (plan.hasAny(Workload.TABLES)) {
                    new ManyTables(databasePlan, new DatabasePipeline(launcher, directory.resolve("tables")), referee)
                            .run();
                }
                if (plan.hasAny(Workload.CRASHES)) {
                    new Crashes(databasePlan, launcher, directory.resolve("crashes"), referee).run();
                }
                if (plan.hasAny(Workload.PIPELINE_CRASHES)) {
                    var shop = new Shop(launcher, broker.bootstrapServers(), directory.resolve("pipeline-crashes"));
                    new PipelineCrashes(shop, referee).run(plan.seed(), databasePlan.kills());
                }
            }
        }
    }

    void runViews(Path root, ViewOptions options, int rows) throws Exception {
        var field = new Field(root, find(Silt.class), find(SparkPeer.class), directory, referee);
        if (plan.hasAny(Workload.VIEWS)) {
            new ShopViews(options, field, rows, plan.seed()).run();
        }
        if (plan.hasAny(Workload.TPCH)) {
            new TpchViews(options, field).run();
        }
    }

    private static void racePipelines(PipelinePeerJob.Gold peerGold, Arena arena) throws Exception {
        new TopicRaces(arena).run();
        if (arena.plan().hasAny(Workload.HOPS)) {
            for (FileFormat format : FileFormat.values()) {
                new Hops(arena, format, peerGold).run();
            }
        }
    }

    private <T extends Contender> @Nullable T find(Class<T> side) {
        return contenders.stream()
                .filter(side::isInstance)
                .map(side::cast)
                .findFirst()
                .orElse(null);
    }
}
