package dev.silt.bench.faults;

import dev.silt.bench.measure.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Feeds the tables, strikes in three lanes at once, and checks. The seed fixes changes and faults, but not what they meet. */
public final class FaultCampaign {
    private static final long BURST_MILLIS = 1000;
    private static final long LOOK_MILLIS = 400;
    /** One mistake in a table shows again in each later version. */
    private static final int MOST_PROBLEMS = 100;

    @FunctionalInterface
    private interface Chore {
        void run() throws Exception;
    }

    @FunctionalInterface
    private interface Striker {
        Outcome strike(Fault fault) throws Exception;
    }

    private final Site site;
    private final Setup setup;
    private final Operator operator;
    private final Findings findings = new Findings();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Random seeds;
    private volatile boolean isFeeding = true;
    private volatile boolean isAborted;

    private FaultCampaign(Site site) {
        this.site = site;
        this.setup = site.setup;
        this.operator = new Operator(site);
        this.seeds = new Random(setup.seed());
    }

    public static Findings run(Setup setup) throws Exception {
        try (Site site = Site.open(setup);
                var spark = new OtherEngine(site)) {
            var campaign = new FaultCampaign(site);
            try {
                campaign.run(spark);
            } finally {
                campaign.stop();
            }
            site.replicas.forEach(Replica::close);
            for (Target table : site.tables) {
                table.checker.finish();
            }
            campaign.findings.close(site);
            return campaign.findings;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A chore reports its own failure.
    private void run(OtherEngine spark) throws Exception {
        for (int count = 0; count < setup.replicas(); count++) {
            site.addReplica();
        }
        site.tables.forEach(table -> repeat(LOOK_MILLIS, () -> true, table.checker::catchUp));
        repeat(LOOK_MILLIS, () -> true, operator::supervise);
        repeat(LOOK_MILLIS, () -> true, operator::attend);
        // The database's changes have versions of their own only after its first snapshot.
        Patience.require("the first snapshot", () -> site.tables.get(0).checker.newest() >= 0);
        List<Future<?>> feeds = new ArrayList<>();
        site.tables.forEach(table -> feeds.add(repeat(BURST_MILLIS, () -> isFeeding, table.source::send)));
        site.awaitHealing("the start");

        List<Future<?>> lanes = List.of(
                lane(Fault.Lane.STORAGE, new StorageFaults(site.proxy, nextRandom())::strike),
                lane(Fault.Lane.PROCESS, new ProcessFaults(site, nextRandom())::strike),
                lane(
                        Fault.Lane.TABLE,
                        new TableFaults(site, spark, operator, nextRandom(), new AtomicInteger())::strike));
        for (Future<?> lane : lanes) {
            lane.get();
        }
        isFeeding = false;
        for (Future<?> feed : feeds) {
            feed.get();
        }
        Progress.say("waiting for the tables to equal the model");
        Patience.within(
                site.problems.isEmpty() ? Patience.LONG : Duration.ofSeconds(20),
                () -> site.tables.stream().allMatch(table -> table.checker.equalsModel()));
    }

    private Future<?> lane(Fault.Lane lane, Striker striker) {
        Random random = nextRandom();
        List<Fault> kinds = setup.kinds().stream()
                .filter(kind -> kind.lane == lane)
                .sorted()
                .toList();
        List<Fault> deck = new ArrayList<>();
        return repeat(0, () -> !kinds.isEmpty() && goesOn(), () -> {
            if (deck.isEmpty()) {
                List<Fault> missing = kinds.stream()
                        .filter(kind -> !findings.kinds().contains(kind))
                        .toList();
                deck.addAll(missing);
                if (missing.isEmpty()) {
                    kinds.forEach(kind -> deck.addAll(Collections.nCopies(kind.weight, kind)));
                }
                Collections.shuffle(deck, random);
            }
            Fault fault = deck.remove(0);
            Outcome outcome = striker.strike(fault);
            Progress.say("%d: %s: %s", findings.add(fault, outcome), fault.words, outcome.words());
            Thread.sleep(random.nextInt(lane.mostPauseMillis));
        });
    }

    private boolean goesOn() {
        return !isAborted
                && site.problems.size() < MOST_PROBLEMS
                && (findings.struck() < setup.faults() || !findings.kinds().containsAll(setup.kinds()));
    }

    /** A chore that fails is a problem, and ends the faults. */
    private Future<?> repeat(long pauseMillis, BooleanSupplier goesOn, Chore chore) {
        return threads.submit(() -> {
            try {
                while (goesOn.getAsBoolean()) {
                    chore.run();
                    Thread.sleep(pauseMillis);
                }
            } catch (Exception | AssertionError failure) {
                if (!threads.isShutdown()) {
                    isAborted = true;
                    site.report(
                            failure instanceof TimeoutException
                                    ? failure.toString()
                                    : ExceptionUtils.getStackTrace(failure));
                }
            }
        });
    }

    private Random nextRandom() {
        return new Random(seeds.nextLong());
    }

    private void stop() throws InterruptedException {
        threads.shutdownNow();
        threads.awaitTermination(1, TimeUnit.MINUTES);
    }
}
