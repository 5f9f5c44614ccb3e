package dev.silt.bench.pipeline;

import dev.silt.bench.contender.Silt;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.report.Target;
import dev.silt.bench.report.Units;
import dev.silt.bench.sales.MinuteWindows;
import dev.silt.bench.sales.Sale;
import dev.silt.bench.sales.SalesSql;
import dev.silt.bench.sales.SalesTopic;
import dev.silt.bench.workload.Plan;
import dev.silt.bench.workload.Workload;
import java.util.Collection;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;

/** The workloads that read one topic of plain rows. */
public record TopicRaces(Arena arena) {
    private static final Target TARGET = Target.ofRatio(2);
    private static final String TOPIC = "sales";
    private static final String SOURCE = """
            kafka: {bootstrap_servers: "%s"}
            sources:
              sales:
                kafka: {topic: %s, format: json}
                schema: %s
            """;
    private static final String STREAM = """
            tables:
              sold:
                streaming: SELECT *, %s AS revenue FROM STREAM(sales) WHERE %s
            """.formatted(SalesSql.REVENUE, SalesSql.REAL);
    private static final String WINDOWS = """
            tables:
              minutes:
                streaming: |
                  SELECT window.start AS minute, store_id, count(*) AS sales, sum(%s) AS revenue
                  FROM STREAM(sales) WATERMARK sold_at DELAY OF INTERVAL %d MINUTES
                  GROUP BY window(sold_at, '1 minute'), store_id
            """.formatted(SalesSql.REVENUE, MinuteWindows.DELAY_MINUTES);

    public void run() throws Exception {
        Plan plan = arena.plan();
        if (!plan.hasAny(Workload.STREAM, Workload.RULES, Workload.WINDOWS)) {
            return;
        }
        Progress.say("producing %,d sales", plan.rows());
        try (var topic = new SalesTopic(arena.bootstrapServers(), TOPIC)) {
            topic.produce(sales());
        }
        String source = SOURCE.formatted(arena.bootstrapServers(), TOPIC, Sale.SCHEMA);
        Expected sold = Expected.of("sold", Sale.COLUMNS + ", revenue", sales().filter(sale -> !sale.isTest()));
        if (plan.hasAny(Workload.STREAM)) {
            race(Workload.STREAM, "a streaming table", source + STREAM, sold);
        }
        Silt silt = arena.silt();
        if (plan.hasAny(Workload.RULES) && silt != null) {
            new RuleCost(arena, silt, source + STREAM, sold).run();
        }
        if (plan.hasAny(Workload.WINDOWS)) {
            race(Workload.WINDOWS, "watermarked windows", source + WINDOWS, minutes());
        }
    }

    private void race(Workload workload, String into, String definitions, Expected expected) throws Exception {
        int rows = arena.plan().rows();
        Sides sides = arena.sides(workload.toString(), definitions, workload, arena.bootstrapServers(), TOPIC);
        Sides.Round round = sides.update(expected.table(), rows);
        String work = "%s rows from Kafka into %s".formatted(Units.count(rows), into);
        round.report(arena.referee().report(), work, TARGET, arena.verdict(sides.entries(), expected));
    }

    private Expected minutes() {
        Collection<LongSummaryStatistics> windows =
                MinuteWindows.closed(sales(), Sale::storeId).values();
        long cents = windows.stream().mapToLong(LongSummaryStatistics::getSum).sum();
        return new Expected("minutes", "minute, store_id, sales, revenue", "revenue", windows.size(), cents);
    }

    private Stream<Sale> sales() {
        return arena.sales().between(0, arena.plan().rows());
    }
}
