package dev.silt.bench.workload;

import dev.silt.bench.feed.Order;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.report.Units;
import io.delta.tables.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * What a reader pays for the files and deletion vectors of a table under steady change.
 *
 * @param asWritten the mean time of a full scan, over versions that are spread evenly over the changes
 * @param optimized the same for a fresh copy of each
 */
record Scans(Duration asWritten, Duration optimized) {
    private static final int VERSIONS = 5;
    private static final int RUNS = 3;

    /** @param loaded the last version before the changes */
    static Scans measure(TableCheck reader, Path table, long loaded) throws IOException {
        long latest = reader.versionOf(table);
        Duration asWritten = Duration.ZERO;
        Duration optimized = Duration.ZERO;
        for (int step = 1; step <= VERSIONS; step++) {
            long version = loaded + (latest - loaded) * step / VERSIONS;
            Dataset<Row> rows = reader.read(table, version);
            Path copy = table.resolveSibling("optimized-" + step);
            rows.write().format("delta").save(copy.toString());
            DeltaTable.forPath(rows.sparkSession(), copy.toString()).optimize().executeCompaction();
            Duration written = scanTime(rows);
            Duration fresh = scanTime(reader.read(copy));
            Progress.say(
                    "scan: version %d took %s, its copy %s", version, Units.seconds(written), Units.seconds(fresh));
            asWritten = asWritten.plus(written);
            optimized = optimized.plus(fresh);
            PathUtils.deleteDirectory(copy);
        }
        return new Scans(asWritten.dividedBy(VERSIONS), optimized.dividedBy(VERSIONS));
    }

    /** The median, which leaves out the first run's reading of the log. */
    private static Duration scanTime(Dataset<Row> table) {
        List<Duration> times = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            table.selectExpr(Order.COLUMNS.toArray(String[]::new))
                    .queryExecution()
                    .toRdd()
                    .count();
            times.add(Duration.ofNanos(System.nanoTime() - start));
        }
        return times.stream().sorted().toList().get(RUNS / 2);
    }
}
