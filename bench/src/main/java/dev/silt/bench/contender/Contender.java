package dev.silt.bench.contender;

import dev.silt.bench.feed.FeedTopic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A program that replicates a topic into a Delta table, and keeps all of its state in one directory. */
public interface Contender {
    String name();

    /** Writes what configuration the job needs, and gives its command line. */
    List<String> prepare(Path directory, FeedTopic topic, Job job) throws IOException;

    Path table(Path directory);

    /** The table as a reader wants it: no deleted rows, and SCD 2 intervals as commit times. */
    Dataset<Row> normalize(Dataset<Row> table, boolean history);
}
