package dev.silt.bench.shape;

import dev.silt.bench.Trial;
import dev.silt.bench.feed.FeedBroker;
import dev.silt.bench.report.GrowthReport;
import dev.silt.bench.workload.TableCheck;
import dev.silt.ingest.broker.EmbeddedBroker;
import dev.silt.ingest.registry.MockRegistry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** The command line of {@code bin/bench shapes}. */
@Command(
        name = "shapes",
        description = "Times a load and then changes in each format, with other keys, rows and settings, at two sizes.",
        sortOptions = false,
        showDefaultValues = true)
public final class ShapesCommand extends Trial {
    @Option(
            names = "--shape",
            split = ",",
            description = "Any of: ${COMPLETION-CANDIDATES}. Default: all.",
            showDefaultValue = Visibility.NEVER)
    List<Shape> shapes = new ArrayList<>();

    @Option(names = "--rows", description = "The rows, and as many changes, of the smaller size.")
    int rows = 30_000;

    @Override
    protected void validate() {
        requireWithin("--rows", rows, 100, 10_000_000);
    }

    @Override
    protected boolean passes(String silt, Path directory) throws Exception {
        try (var broker = EmbeddedBroker.start(directory.resolve("kafka"), FeedBroker.OVERRIDES);
                var registry = new MockRegistry();
                var tables = new TableCheck(directory)) {
            var report = new GrowthReport(System.out);
            var run = new ShapeRun(silt, seed, broker.bootstrapServers(), registry, tables, report);
            for (Shape shape : shapes.isEmpty() ? EnumSet.allOf(Shape.class) : EnumSet.copyOf(shapes)) {
                run.run(shape, shape.rowsFor(rows), directory);
                run.run(shape, shape.rowsFor(rows) * GrowthReport.FACTOR, directory);
            }
            return report.allPassed();
        }
    }
}
