package dev.silt.bench.view;

import dev.silt.bench.input.ShopInputs;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.report.Target;
import dev.silt.bench.report.Units;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Views of a large table of orders, refreshed after small changes and then after a large one. */
public record ShopViews(ViewOptions options, Field field, int rows, long seed) {
    private static final double SMALL_PERCENT = 0.1;
    private static final double LARGE_PERCENT = 50;
    private static final Target NEAR_THE_RECOMPUTE = Target.ofRatio(1 / 1.2);
    private static final int ROUNDS = 4;
    private static final String BOTH_SIDES = "both_sides";

    /** The others have no target, and run only when named. */
    private static final Map<String, Double> TARGETS = Map.of("by_customer", 5.0, "by_city", 5.0, "by_day", 2.0);

    static Map<String, String> queries() {
        Map<String, String> queries = new LinkedHashMap<>();
        queries.put("by_customer", """
                SELECT customer_id, count(*) AS orders, sum(amount) AS revenue, avg(quantity) AS mean_quantity
                FROM orders GROUP BY customer_id""");
        queries.put("by_city", """
                SELECT c.city, c.segment, count(*) AS orders, sum(o.amount) AS revenue
                FROM orders o JOIN customers c ON o.customer_id = c.id GROUP BY c.city, c.segment""");
        queries.put("by_day", """
                SELECT ordered_on, count(*) AS orders, sum(amount) AS revenue, sum(weight_kg) AS weight_kg
                FROM orders GROUP BY ordered_on""");
        queries.put("extremes", """
                SELECT customer_id, min(amount) AS least, max(amount) AS most FROM orders GROUP BY customer_id""");
        queries.put("buyers", """
                SELECT country, count(DISTINCT customer_id) AS buyers FROM orders GROUP BY country""");
        queries.put("large_orders", """
                SELECT id, customer_id, ordered_on, amount FROM orders WHERE amount >= 4900""");
        queries.put("ranks", """
                SELECT id, customer_id, amount, rank() OVER (PARTITION BY customer_id ORDER BY amount DESC) AS place
                FROM orders WHERE amount >= 4500""");
        queries.put(BOTH_SIDES, """
                SELECT p.category, count(*) AS orders, sum(o.amount) AS revenue
                FROM orders o JOIN products p ON o.product_id = p.id GROUP BY p.category""");
        return queries;
    }

    public void run() throws Exception {
        Map<String, String> views = options.chosenOf(queries(), TARGETS.keySet());
        if (views.isEmpty()) {
            return;
        }
        Set<String> names = views.keySet();
        List<String> changed = names.contains(BOTH_SIDES)
                ? List.of(ShopInputs.ORDERS, ShopInputs.PRODUCTS)
                : List.of(ShopInputs.ORDERS);
        try (var race = new ViewRace(field, options, new Inputs(Inputs.Kind.SHOP, rows, seed), views)) {
            for (String view : names) {
                report(race.refresh(view), view, "first load", Target.NO_RATIO);
            }
            int rounds = options.rounds(ROUNDS);
            for (double percent : options.percents()) {
                refreshInRounds(race, names, changed, percent, rounds);
                rounds = 1;
            }
            if (options.commandLine()) {
                double percent = options.percents().get(0);
                race.change(changed, percent);
                for (String view : names) {
                    report(race.refreshCold(view), view, share(percent) + ", whole process", Target.NO_RATIO);
                }
            }
        }
    }

    private void refreshInRounds(ViewRace race, Set<String> views, List<String> changed, double percent, int rounds)
            throws Exception {
        Map<String, List<Lap>> later = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            Progress.say("round %d of %d with %s", round, rounds, share(percent));
            race.change(changed, percent);
            for (String view : views) {
                Lap lap = race.refresh(view);
                if (round == 1) {
                    report(lap, view, share(percent) + (rounds == 1 ? "" : ", first refresh"), targetOf(view, percent));
                } else {
                    later.computeIfAbsent(view, first -> new ArrayList<>()).add(lap);
                }
            }
        }
        later.forEach((view, laps) -> report(
                Lap.median(laps),
                view,
                "%s, median of %d more".formatted(share(percent), laps.size()),
                targetOf(view, percent)));
    }

    private void report(Lap lap, String view, String round, Target target) {
        lap.report(field.report(), "View %s of %s rows, %s".formatted(view, Units.count(rows), round), target);
    }

    private static Target targetOf(String view, double percent) {
        if (percent == LARGE_PERCENT && TARGETS.containsKey(view)) {
            return NEAR_THE_RECOMPUTE;
        }
        return percent == SMALL_PERCENT ? Target.ofRatio(TARGETS.getOrDefault(view, 0.0)) : Target.NO_RATIO;
    }

    private static String share(double percent) {
        return Units.plain(percent) + "% changed";
    }
}
