package dev.silt.bench.crash;

import dev.silt.bench.database.DatabasePipeline;
import dev.silt.bench.measure.LogWatcher;
import dev.silt.bench.measure.Program;
import dev.silt.bench.measure.Progress;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Starts Silt on a bank under load, and kills it, again and again. The seed fixes the delays, but not what they meet. */
public final class Campaign {
    /** Enough for a snapshot, a bulk insert and a restart of the database. */
    public static final int MIN_KILLS = 3;

    private static final int KILLS_PER_SNAPSHOT_KILL = 4;
    private static final int MAX_LIFE_MILLIS = 8_000;
    private static final int MAX_DELAY_MILLIS = 2_000;
    private static final List<Moment> AIMS =
            List.of(Moment.COMMITTED_BULK, Moment.RESTART, Moment.OTHER, Moment.OPEN_BULK, Moment.OTHER);
    private static final String SETTINGS =
            "{tables: {pgbench_accounts: {scd_type: 2}, pgbench_branches: {scd_type: 2}}}";

    /** Where a kill fell. */
    enum Moment {
        SNAPSHOT("during the snapshot"),
        OPEN_BULK("before a bulk insert's commit"),
        COMMITTED_BULK("between a bulk insert's commit and its arrival"),
        RESTART("after a restart of the database"),
        OTHER("at another moment");

        final String words;

        Moment(String words) {
            this.words = words;
        }
    }

    /** @param lastEarlyEntry the entries of {@code states} after this one are surely later than the snapshot */
    record Outcome(Map<Moment, Integer> kills, long lastEarlyEntry) {}

    private final Bank bank;
    private final DatabasePipeline pipeline;
    private final Random random;
    private final LogWatcher accounts;
    private final LogWatcher branches;
    private final Map<Moment, Integer> kills = new EnumMap<>(Moment.class);
    private int lastAccount;
    private long lastEarlyEntry = -1;

    Campaign(Bank bank, DatabasePipeline pipeline, long seed) throws IOException {
        this.bank = bank;
        this.pipeline = pipeline;
        this.random = new Random(seed);
        this.accounts = new LogWatcher(pipeline.table(Bank.ACCOUNTS.name()), System::nanoTime);
        this.branches = new LogWatcher(pipeline.table(Bank.BRANCHES.name()), System::nanoTime);
        this.lastAccount = bank.accounts();
    }

    /** Ends with the load stopped and Silt caught up. */
    Outcome run(int count) throws Exception {
        pipeline.write(bank.database, "pgbench_*", SETTINGS, "http: {port: 0}");
        int snapshotKills = Math.max(1, count / KILLS_PER_SNAPSHOT_KILL);
        try (var load = new Load(bank, random.nextLong())) {
            for (int number = 0; number < count; number++) {
                load.requireRunning();
                Moment aim =
                        number < snapshotKills ? Moment.SNAPSHOT : AIMS.get((number - snapshotKills) % AIMS.size());
                try (var silt = new Program(pipeline.command("run"), pipeline.output())) {
                    Moment moment = strike(aim, silt, load);
                    kills.merge(moment, 1, Integer::sum);
                    Progress.say("crashes: kill %d of %d fell %s", number + 1, count, moment.words);
                }
            }
        }
        Progress.say("crashes: catching up");
        Program.run(pipeline.command("run", "--once"), pipeline.output());
        return new Outcome(kills, lastEarlyEntry);
    }

    private Moment strike(Moment aim, Program silt, Load load) throws Exception {
        switch (aim) {
            case SNAPSHOT -> {
                return killInSnapshot(silt) ? aim : Moment.OTHER;
            }
            case COMMITTED_BULK -> killInCommittedBulk(silt);
            case OPEN_BULK -> {
                awaitCurrent(silt);
                try (Connection connection = bank.connect()) {
                    connection.setAutoCommit(false);
                    addAccounts(connection, bank.accounts() / 2);
                    killAfter(silt, 0);
                    connection.commit();
                }
            }
            case RESTART -> {
                awaitCurrent(silt);
                load.restartServer();
                // The same process has to find the database again.
                awaitCurrent(silt);
                killAfter(silt, random.nextInt(MAX_DELAY_MILLIS));
            }
            case OTHER -> killAfter(silt, random.nextInt(MAX_LIFE_MILLIS));
        }
        return aim;
    }

    /** The first kill comes at once, to be sure of one. A later one comes after a delay, or as the read ends. */
    private boolean killInSnapshot(Program silt) throws Exception {
        long delay = TimeUnit.MILLISECONDS.toNanos(kills.isEmpty() ? 0 : random.nextInt(MAX_DELAY_MILLIS));
        try (Connection connection = bank.connect()) {
            var reading = new AtomicBoolean();
            silt.await("the snapshot to begin", () -> {
                reading.set(bank.isBeingSnapshotted(connection));
                return reading.get() || accounts.hasReached(bank.accounts());
            });
            long start = System.nanoTime();
            silt.await(
                    "the snapshot to go on",
                    () -> System.nanoTime() - start >= delay
                            || !reading.compareAndSet(true, bank.isBeingSnapshotted(connection)));
            killAfter(silt, 0);
            return reading.get();
        }
    }

    /** Tries again, with less delay, while the rows arrive before the kill is due. */
    private void killInCommittedBulk(Program silt) throws Exception {
        int delay = random.nextInt(MAX_DELAY_MILLIS) * 2;
        do {
            delay /= 2;
            awaitCurrent(silt);
            try (Connection connection = bank.connect()) {
                addAccounts(connection, bank.accounts() / 2);
            }
            Thread.sleep(delay);
        } while (accounts.hasReached(lastAccount));
        killAfter(silt, 0);
    }

    private void awaitCurrent(Program silt) throws Exception {
        try (Connection connection = bank.connect()) {
            awaitNewAccount(silt, connection);
            if (lastEarlyEntry < 0) {
                // That account may have come with the snapshot. One that is added now can only follow it.
                awaitNewAccount(silt, connection);
                silt.await("the branches", () -> branches.hasReached(bank.branches));
                lastEarlyEntry = Bank.number(connection, "SELECT max(entry) FROM states");
            }
        }
    }

    private void awaitNewAccount(Program silt, Connection connection) throws Exception {
        addAccounts(connection, 1);
        silt.await("account " + lastAccount, () -> accounts.hasReached(lastAccount));
    }

    private void addAccounts(Connection connection, int count) throws SQLException, IOException {
        bank.addAccounts(connection, lastAccount + 1, lastAccount + count);
        lastAccount += count;
    }

    private static void killAfter(Program silt, int millis) throws IOException, InterruptedException {
        Thread.sleep(millis);
        silt.requireRunning();
        silt.kill();
    }
}
