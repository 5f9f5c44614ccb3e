package dev.silt.bench.crash;

import dev.silt.bench.database.DatabasePipeline;
import dev.silt.bench.measure.Program;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.workload.TableCheck;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;

/** Checks a bank's replica once the load has stopped and Silt has caught up. */
record Audit(Bank bank, DatabasePipeline pipeline, TableCheck tables) {
    private static final int FAULTS_SHOWN = 3;
    private static final List<String> PAYMENT = List.of("tid", "bid", "aid", "delta");

    List<String> problems(Campaign.Outcome outcome) throws IOException, InterruptedException, SQLException {
        List<String> problems = new ArrayList<>(pipeline.differences());
        for (Bank.Audited table : Bank.AUDITED) {
            falseVersions(table, outcome.lastEarlyEntry()).ifPresent(problems::add);
        }
        wrongPayments().ifPresent(problems::add);
        if (!outcome.kills().containsKey(Campaign.Moment.SNAPSHOT)) {
            problems.add("no kill fell during the snapshot");
        }
        return problems;
    }

    /** Changes an account in the replica, which {@code silt verify} has to name. */
    Optional<String> overlookedChange(long seed) throws IOException, InterruptedException {
        // Five digits and no round number, so that nothing else in the output is taken for it.
        int key = new Random(seed).nextInt(1_000, 10_000) * 10 + 7;
        String update = "UPDATE pgbench_accounts SET abalance = abalance + 1 WHERE aid = %d AND __END_AT IS NULL"
                .formatted(key);
        Program.run(pipeline.command("sql", update, "--write"), pipeline.output());
        DatabasePipeline.Verification verification = pipeline.verify();
        boolean named = Pattern.compile("\\b" + key + "\\b")
                .matcher(verification.output())
                .find();
        return verification.exitStatus() == 1 && named
                ? Optional.empty()
                : Optional.of("verify overlooked the changed account %d and exited with %d, see %s"
                        .formatted(key, verification.exitStatus(), verification.outputFile()));
    }

    private Optional<String> falseVersions(Bank.Audited table, long lastEarlyEntry) throws SQLException {
        Map<Long, KeyHistory> keys = new TreeMap<>();
        for (List<Long> state : bank.numbers(
                "SELECT id, revision, balance, entry FROM states WHERE owner = '%s'".formatted(table.name()))) {
            keys.computeIfAbsent(state.get(0), key -> new KeyHistory())
                    .committed(state.get(1), state.get(2), state.get(3) > lastEarlyEntry);
        }
        List<Row> versions = tables.read(pipeline.table(table.name()))
                .selectExpr(
                        asLong(table.key()),
                        asLong("revision"),
                        asLong(table.balance()),
                        "unix_micros(__START_AT)",
                        "unix_micros(__END_AT)")
                .collectAsList();
        for (Row row : versions) {
            keys.computeIfAbsent(row.getLong(0), key -> new KeyHistory())
                    .replicated(
                            new KeyHistory.Version(row.getLong(1), row.getLong(2), row.getLong(3), (Long) row.get(4)));
        }
        Progress.say("crashes: %s has %,d versions of %,d keys", table.name(), versions.size(), keys.size());
        List<String> faults = new ArrayList<>();
        keys.forEach((key, history) -> history.fault().ifPresent(fault -> faults.add("key " + key + " " + fault)));
        return faults.isEmpty()
                ? Optional.empty()
                : Optional.of("%s has %d keys with a false history: %s"
                        .formatted(
                                table.name(), faults.size(), faults.subList(0, Math.min(FAULTS_SHOWN, faults.size()))));
    }

    /** The keyless table only gets inserts, so its log of changes holds each of its rows once. */
    private Optional<String> wrongPayments() throws SQLException {
        Map<List<Long>, Integer> surplus = new HashMap<>();
        bank.numbers("SELECT %s FROM pgbench_history".formatted(String.join(", ", PAYMENT)))
                .forEach(row -> surplus.merge(row, -1, Integer::sum));
        tables.read(pipeline.table("pgbench_history"))
                .selectExpr(PAYMENT.stream().map(Audit::asLong).toArray(String[]::new))
                .collectAsList()
                .forEach(row -> surplus.merge(
                        IntStream.range(0, row.size()).mapToObj(row::getLong).toList(), 1, Integer::sum));
        long missing = surplus.values().stream().filter(count -> count < 0).count();
        long extra = surplus.values().stream().filter(count -> count > 0).count();
        return missing + extra == 0
                ? Optional.empty()
                : Optional.of("pgbench_history lacks %d rows and has %d too often".formatted(missing, extra));
    }

    private static String asLong(String column) {
        return "bigint(" + column + ")";
    }
}
