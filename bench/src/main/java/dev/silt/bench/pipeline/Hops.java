package dev.silt.bench.pipeline;

import dev.silt.bench.measure.Progress;
import dev.silt.bench.peer.PipelinePeerJob;
import dev.silt.bench.report.Report;
import dev.silt.bench.report.Result;
import dev.silt.bench.report.Target;
import dev.silt.bench.report.Units;
import dev.silt.bench.sales.FileFormat;
import dev.silt.bench.sales.Sale;
import dev.silt.bench.sales.Sales;
import dev.silt.bench.sales.SalesSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Files through bronze, silver and gold: all of them, then one more, then none. */
public record Hops(Arena arena, FileFormat format, PipelinePeerJob.Gold peerGold) {
    private static final Target NO_SLOWER = Target.ofRatio(1);
    private static final int FILES = 100;

    /** Spark makes its local folder as it starts, which shows a start from outside and costs nothing. */
    private static final String PIPELINE = """
            spark:
              properties: {spark.local.dir: "%s"}
            sources:
              landing:
                files: {path: ../landing, format: %s}
                schema: %s
              stores:
                files: {path: ../stores.csv, format: csv}
                schema: %s
            tables:
              bronze:
                streaming: SELECT * FROM STREAM(landing)
              silver:
                streaming: SELECT %s FROM STREAM(bronze) JOIN stores USING (store_id) WHERE %s
                expect:
                  sold: {check: %s, on_violation: drop}
              gold:
                materialized: |
                  SELECT region, day, channel, count(*) AS sales, sum(revenue) AS revenue
                  FROM silver GROUP BY region, day, channel
            """;

    public void run() throws Exception {
        Progress.say("hops: writing %,d rows as %s", firstIdOf(FILES), format);
        for (int file = 0; file < FILES; file++) {
            land(file);
        }
        Sides sides = sides();
        long added = firstIdOf(FILES + 1) - firstIdOf(FILES);

        Sides.Round all = sides.update("gold", firstIdOf(FILES));
        boolean startShows = takeSparkFolder();
        land(FILES);
        Sides.Round more = sides.update("gold", added);
        takeSparkFolder();
        Sides.Round none = sides.update("gold", 0);
        String spark = !startShows
                ? "a start of Spark does not show"
                : takeSparkFolder() ? "Spark started" : "Spark not started";

        String verdict = arena.verdict(sides.entries(), expected());
        Report report = arena.referee().report();
        String work = "Three hops from %s files, ".formatted(format.name());
        all.report(report, work + Units.count(firstIdOf(FILES)) + " rows", NO_SLOWER, verdict);
        more.report(report, work + Units.count(added) + " more", NO_SLOWER, verdict);
        new Sides.Round(described(none.silt(), spark), described(none.peer(), "Spark started"))
                .report(report, work + "nothing new", NO_SLOWER, verdict);
    }

    private Sides sides() throws IOException {
        Path stores = Files.write(
                home().resolve("stores.csv"),
                Stream.concat(
                                Stream.of("store_id,region"),
                                IntStream.range(0, Sales.STORES).mapToObj(store -> store + "," + Sales.regionOf(store)))
                        .toList());
        String definitions = PIPELINE.formatted(
                sparkFolder(),
                format,
                Sale.SCHEMA,
                SalesSql.STORE_SCHEMA,
                String.join(", ", SalesSql.SILVER),
                SalesSql.REAL,
                SalesSql.SOLD);
        return arena.sides(home().getFileName().toString(), definitions, "hops", format, landing(), stores, peerGold);
    }

    private Expected[] expected() {
        Supplier<Stream<Sale>> bronze = () -> arena.sales().between(0, firstIdOf(FILES + 1));
        Supplier<Stream<Sale>> kept = () -> bronze.get().filter(sale -> !sale.isTest() && sale.quantity() > 0);
        Expected silver = Expected.of(
                "silver",
                "id, customer_id, store_id, region, product, channel, email, quantity, revenue, day",
                kept.get());
        long groups = kept.get()
                .map(sale -> List.<Object>of(
                        Sales.regionOf(sale.storeId()),
                        LocalDate.ofInstant(sale.soldAt(), ZoneOffset.UTC),
                        sale.channel()))
                .distinct()
                .count();
        return new Expected[] {
            Expected.of("bronze", Sale.COLUMNS, bronze.get()).summing(SalesSql.REVENUE),
            silver,
            new Expected("gold", "region, day, channel, sales, revenue", "revenue", groups, silver.cents())
        };
    }

    private void land(int file) throws IOException {
        format.land(landing(), file, arena.sales().between(firstIdOf(file), firstIdOf(file + 1)));
    }

    private long firstIdOf(int file) {
        return (long) arena.plan().rows() * file / FILES;
    }

    /** Tells whether Silt has started Spark since the last call. */
    private boolean takeSparkFolder() throws IOException {
        boolean made = Files.exists(sparkFolder());
        FileUtils.deleteDirectory(sparkFolder().toFile());
        return made;
    }

    private static @Nullable Result described(@Nullable Result result, String detail) {
        return result == null ? null : new Result(result.time(), result.usage(), detail);
    }

    private Path home() {
        return arena.directory().resolve("hops-" + format);
    }

    private Path landing() {
        return home().resolve("landing");
    }

    private Path sparkFolder() {
        return home().resolve("silt-spark");
    }
}
