package dev.silt.bench.database;

import dev.silt.bench.contender.Contender;
import dev.silt.bench.contender.Silt;
import dev.silt.bench.contender.SparkPeer;
import dev.silt.bench.feed.TopicWriter;
import dev.silt.bench.measure.Child;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.measure.Usage;
import dev.silt.bench.peer.BatchWriter;
import dev.silt.bench.peer.DatabasePeerJob;
import dev.silt.bench.peer.DebeziumJob;
import dev.silt.bench.report.Result;
import dev.silt.bench.report.Target;
import dev.silt.bench.report.Units;
import dev.silt.bench.workload.Referee;
import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** From Postgres to a readable Delta table: a snapshot, then updates that every side reads from a slot of its own. */
public record DatabaseRace(DatabasePlan plan, String bootstrapServers, Path directory, Referee referee) {
    private static final Target TARGET = Target.ofRatio(2);
    private static final String SILT = "silt";
    private static final String PEER = "peer";
    private static final String NO_SINK = "no_sink";
    private static final int UPDATES_PER_MESSAGE = 200_000;

    public void run(List<Contender> contenders) throws Exception {
        try (var orders = new OrderTables(List.of(BatchWriter.TABLE), plan.rows(), plan.seed())) {
            TopicWriter.create(bootstrapServers, DebeziumJob.topic(PEER));
            race("Postgres, snapshot of %s rows", plan.rows(), contenders, orders.database());
            for (int made = 0; made < plan.updates(); made += OrderTables.UPDATES_PER_TRANSACTION) {
                if (made % UPDATES_PER_MESSAGE == 0) {
                    Progress.say("database: making updates, %,d of %,d", made, plan.updates());
                }
                orders.update(Math.min(OrderTables.UPDATES_PER_TRANSACTION, plan.updates() - made));
            }
            orders.settle();
            race("Postgres, %s updates", plan.updates(), contenders, orders.database());
        }
    }

    private void race(String title, int events, List<Contender> contenders, Connector.BuiltIn database)
            throws Exception {
        Result silt = null;
        Result peer = null;
        Result noSink = null;
        Map<Contender, Path> replicas = new LinkedHashMap<>();
        for (Contender contender : contenders) {
            if (contender instanceof SparkPeer jvm) {
                peer = time(PEER, contender, peerCommand(jvm, database, events), events);
                noSink = time(
                        NO_SINK,
                        contender,
                        debeziumCommand(jvm.java(DebeziumJob.class), NO_SINK, database, events),
                        events);
                replicas.put(contender, directory.resolve(PEER));
            } else {
                silt = time(SILT, contender, siltCommand((Silt) contender, database), events);
                replicas.put(contender, directory.resolve(SILT));
            }
        }
        String work = title.formatted(Units.count(events));
        String verdict = referee.verdict(
                "equal to the database",
                tables -> tables.disagreements(tables.read(database, BatchWriter.TABLE), replicas));
        referee.report().add(work + ", against Debezium and MERGE", TARGET, silt, peer, verdict);
        if (noSink != null) {
            referee.report()
                    .add(
                            work + ", against Debezium into no sink",
                            Target.NO_RATIO,
                            silt == null ? null : share(silt, noSink),
                            noSink,
                            "-");
        }
    }

    private static Result share(Result silt, Result noSink) {
        long percent = 100 * noSink.time().toNanos() / silt.time().toNanos();
        return new Result(silt.time(), silt.usage(), percent + "% of Debezium's rate");
    }

    private Result time(String side, Contender contender, List<String> command, int events) throws Exception {
        Path home = Files.createDirectories(directory.resolve(side));
        Progress.say("database: running %s", side);
        try (var child = new Child(command, contender.table(home), directory.resolve(side + ".log"))) {
            // Over ten times what the slowest side needs.
            Usage usage = child.awaitExit(Duration.ofMinutes(10).plusMillis(events / 4));
            Progress.say("database: %s took %s", side, Units.describe(usage));
            return new Result(usage.elapsed(), usage, Units.rate(usage.elapsed(), events));
        }
    }

    private List<String> siltCommand(Silt silt, Connector.BuiltIn database) throws IOException {
        var pipeline = new DatabasePipeline(List.of(silt.launcher()), directory.resolve(SILT));
        pipeline.write(database, "public.*", "{}", "kafka: {bootstrap_servers: \"%s\"}".formatted(bootstrapServers));
        return pipeline.command("run", "--once");
    }

    private List<String> peerCommand(SparkPeer jvm, Connector.BuiltIn database, int events) {
        List<String> command = debeziumCommand(jvm.java(DatabasePeerJob.class), PEER, database, events);
        command.addAll(List.of(
                "--dir=" + directory.resolve(PEER),
                "--bootstrap-servers=" + bootstrapServers,
                "--topic=" + DebeziumJob.topic(PEER),
                "--once=" + !plan.peerOverlap()));
        return command;
    }

    private List<String> debeziumCommand(List<String> java, String side, Connector.BuiltIn database, int events) {
        List<String> command = new ArrayList<>(java);
        command.addAll(List.of(
                "--database=" + database,
                "--user=" + database.user(),
                "--password=" + database.password(),
                "--slot=" + side,
                "--offsets=" + directory.resolve(side).resolve("offsets"),
                "--events=" + events));
        return command;
    }
}
