package dev.silt.bench.crash.pipeline;

import dev.silt.bench.measure.LogWatcher;
import dev.silt.bench.measure.Program;
import dev.silt.bench.measure.Progress;
import java.util.EnumMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Starts the shop's pipeline and kills it, again and again. The seed fixes the aims, but not what the kills meet. */
final class ShopCampaign {
    private static final int KILLS_PER_START_UP_KILL = 4;
    private static final int MAX_START_UP_MILLIS = 5_000;
    private static final int MAX_DELAY_MILLIS = 1_500;
    private static final int MAX_COMMITS = 3;

    /** Where a kill fell. */
    enum Moment {
        START_UP("in start-up"),
        ONCE("in a single update"),
        CONTINUOUS("in a continuous run");

        final String words;

        Moment(String words) {
            this.words = words;
        }
    }

    record Outcome(Map<Moment, Integer> kills, Arrivals.Input input) {}

    private final Shop shop;
    private final Random random;

    ShopCampaign(Shop shop, long seed) {
        this.shop = shop;
        this.random = new Random(seed);
    }

    /** Ends with the arrivals stopped and Silt caught up. */
    Outcome run(int count) throws Exception {
        shop.write();
        Map<Moment, Integer> kills = new EnumMap<>(Moment.class);
        var arrivals = new Arrivals(shop, random.nextLong());
        Arrivals.Input input;
        try {
            boolean once = false;
            for (int number = 1; number <= count; number++) {
                Moment moment = Moment.START_UP;
                if (number % KILLS_PER_START_UP_KILL != 2) {
                    once = !once;
                    moment = once ? Moment.ONCE : Moment.CONTINUOUS;
                }
                String when = moment == Moment.START_UP ? killInStartUp() : killAtWork(once);
                kills.merge(moment, 1, Integer::sum);
                Progress.say("pipeline-crashes: kill %d of %d fell %s, %s", number, count, moment.words, when);
            }
        } finally {
            input = arrivals.stop();
        }
        Progress.say("pipeline-crashes: catching up");
        Program.run(shop.run(true), shop.output());
        return new Outcome(kills, input);
    }

    private String killInStartUp() throws Exception {
        int delay = random.nextInt(MAX_START_UP_MILLIS);
        try (var silt = new Program(shop.run(false), shop.output())) {
            Thread.sleep(delay);
            silt.requireRunning();
        }
        return "after " + delay + " ms";
    }

    /** Half the kills follow a commit at once, before its flow has noted it elsewhere. An update that ends first is run again. */
    private String killAtWork(boolean once) throws Exception {
        while (true) {
            String table = Shop.TABLES.get(random.nextInt(Shop.TABLES.size()));
            int commits = once ? 1 : 1 + random.nextInt(MAX_COMMITS);
            int delay = random.nextBoolean() ? 0 : random.nextInt(MAX_DELAY_MILLIS);
            var log = new LogWatcher(shop.table(table), System::nanoTime);
            try (var silt = new Program(shop.run(once), shop.output())) {
                Process process = silt.process();
                silt.awaitOrEnd("a commit to " + table, () -> log.dataCommits() >= commits);
                if (!process.waitFor(delay, TimeUnit.MILLISECONDS)) {
                    return "%d ms after commit %d to %s".formatted(delay, commits, table);
                }
                if (!once || process.exitValue() != 0) {
                    silt.requireRunning();
                }
            }
        }
    }
}
