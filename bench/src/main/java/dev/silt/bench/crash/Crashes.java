package dev.silt.bench.crash;

import dev.silt.bench.database.DatabasePipeline;
import dev.silt.bench.database.DatabasePlan;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.report.Units;
import dev.silt.bench.workload.Referee;
import dev.silt.capture.BinlogServer;
import dev.silt.capture.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A campaign of kills on each kind of database, and its audit. */
public record Crashes(DatabasePlan plan, List<String> launcher, Path directory, Referee referee) {
    private static final int BRANCHES = 2;

    public void run() throws Exception {
        Progress.say("crashes: preparing Postgres");
        run(new PostgresBank(new PostgresServer(), BRANCHES, directory.resolve("pgbench.log")));
        Progress.say("crashes: preparing the server with a binlog");
        run(new BinlogBank(new BinlogServer(), BRANCHES));
    }

    private void run(Bank bank) throws Exception {
        String kind = bank.database.kind().name().toLowerCase(Locale.ROOT);
        var pipeline = new DatabasePipeline(launcher, directory.resolve(kind));
        Campaign.Outcome outcome = new Campaign(bank, pipeline, plan.seed()).run(plan.kills());
        String verdict = referee.verdict("no difference, no false version, and verify names a changed row", tables -> {
            var audit = new Audit(bank, pipeline, tables);
            List<String> problems = audit.problems(outcome);
            // A faulty replica is kept as it is.
            return problems.isEmpty()
                    ? audit.overlookedChange(plan.seed()).stream().toList()
                    : problems;
        });
        long transactions =
                bank.numbers("SELECT count(*) FROM pgbench_history").get(0).get(0);
        String kills = outcome.kills().entrySet().stream()
                .map(entry -> entry.getValue() + " " + entry.getKey().words)
                .collect(Collectors.joining(", "));
        referee.report()
                .addUntimed(
                        "%d kills on %s, over %s transactions".formatted(plan.kills(), kind, Units.count(transactions)),
                        kills,
                        verdict);
    }
}
