package dev.silt.table.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.table.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark and delta-spark as a second implementation of the row format, of Parquet and of data skipping. */
class SparkAgreementTests {
    private static SparkSession spark;

    @TempDir
    private Path folder;

    @BeforeAll
    static void startSpark() {
        spark = SharedSpark.session().newSession();
        // The older date classes lose the days that the Julian calendar skips.
        spark.conf().set("spark.sql.datetime.java8API.enabled", true);
    }

    @Test
    void projectionsGiveTheBytesOfSparksGeneratedCode() {
        for (int seed = 0; seed < 15; seed++) {
            RandomRows random = new RandomRows(seed);
            StructType schema = random.schema(5, 3);
            UnsafeProjection generated = UnsafeProjection.create(schema);
            List<InternalRow> rows = random.rows(schema, 100);
            assertThat(RowFiles.copies(schema, rows.stream()))
                    .as("seed %d", seed)
                    .isEqualTo(rows.stream()
                            .map(row -> generated.apply(row).copy())
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1, snappy, INT96, false, CORRECTED",
        "2, zstd, TIMESTAMP_MICROS, false, CORRECTED",
        "3, gzip, INT96, true, LEGACY",
        "4, lz4_raw, TIMESTAMP_MILLIS, false, LEGACY",
        "5, uncompressed, INT96, true, CORRECTED"
    })
    void eachReadsTheOthersFiles(int seed, String codec, String timestamps, String oldLayout, String calendar)
            throws IOException {
        RandomRows random = new RandomRows(seed);
        StructType schema = RandomRows.EVERY_LEAF.add("nested", random.schema(8, 3));
        List<InternalRow> rows = random.rows(schema, 300);
        Path ours = folder.resolve("ours.parquet");
        RowFiles.write(ours, schema, rows);

        SparkSession session = spark.newSession();
        session.conf().set("spark.sql.parquet.outputTimestampType", timestamps);
        session.conf().set("spark.sql.parquet.writeLegacyFormat", oldLayout);
        session.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", calendar);
        session.conf().set("spark.sql.parquet.int96RebaseModeInWrite", calendar);
        Dataset<Row> readBySpark = session.read().parquet(ours.toString());
        assertThat(readBySpark.schema()).isEqualTo(schema);
        assertThat(RowFiles.collect(readBySpark)).isEqualTo(RowFiles.copies(schema, rows.stream()));

        Path theirs = folder.resolve("theirs");
        readBySpark.write().option("compression", codec).parquet(theirs.toString());
        try (Stream<Path> files = Files.list(theirs)) {
            Path file = files.filter(path -> path.toString().endsWith(".parquet"))
                    .findAny()
                    .orElseThrow();
            assertThat(RowFiles.read(file, schema))
                    .isEqualTo(RowFiles.collect(session.read().parquet(file.toString())));
        }
    }

    @Test
    void boundsAndNullCountsHoldAsDeltaParsesThem() throws IOException {
        StructType schema = new StructType().add("s", RandomRows.EVERY_LEAF);
        Dataset<Row> table = tableOf(schema, 150);
        Dataset<Row> stats = DeltaLog.forTable(spark, folder.toString())
                .unsafeVolatileSnapshot()
                .withStats();
        List<String> checks = new ArrayList<>(List.of("count(*) = first(stats.numRecords)"));
        for (String name : RandomRows.EVERY_LEAF.fieldNames()) {
            checks.add("count_if(s.# IS NULL) = first(stats.nullCount.s.#)".replace("#", name));
            if (!Set.of("flag", "bytes").contains(name)) {
                checks.add("coalesce(every(s.# BETWEEN stats.minValues.s.# AND stats.maxValues.s.#), true)"
                        .replace("#", name));
                checks.add("every(isnull(stats.minValues.s.#) = isnull(stats.maxValues.s.#))".replace("#", name));
            }
        }
        table.selectExpr("s", "_metadata.file_name AS path").join(stats, "path").createOrReplaceTempView("joined");
        List<Row> files = spark.sql("SELECT " + String.join(", ", checks) + " FROM joined GROUP BY path")
                .collectAsList();
        assertThat(files).hasSize(150);
        for (int i = 0; i < checks.size(); i++) {
            int check = i;
            assertThat(files).as(checks.get(i)).allMatch(file -> file.getBoolean(check));
        }
    }

    @Test
    void dataSkippingDropsFilesButNoRows() throws IOException {
        Dataset<Row> table = tableOf(RandomRows.EVERY_LEAF, 30);
        List<Row> rows = table.collectAsList();
        for (String name : List.of("big", "single", "twice", "d38", "text", "day", "instant", "wall")) {
            Object value = rows.stream()
                    .map(row -> row.getAs(name))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            Dataset<Row> matches = table.where(table.col(name).equalTo(value));
            assertThat(matches.collectAsList()).as("%s = %s", name, value).hasSize((int)
                    rows.stream().filter(row -> value.equals(row.getAs(name))).count());
            assertThat(matches.inputFiles()).as(name).hasSizeLessThan(30);
        }
    }

    /** A table of files with one to three rows each, so that nearly every value is a bound. */
    private Dataset<Row> tableOf(StructType schema, int files) throws IOException {
        ObjectMapper json = new ObjectMapper();
        ObjectNode metadata = json.createObjectNode().put("id", "table").put("schemaString", schema.json());
        metadata.putObject("format").put("provider", "parquet").putObject("options");
        metadata.putArray("partitionColumns");
        metadata.putObject("configuration");
        List<String> actions = new ArrayList<>(List.of("{\"metaData\":" + metadata + "}", """
                {"protocol":{"minReaderVersion":3,"minWriterVersion":7,\
                "readerFeatures":["timestampNtz"],"writerFeatures":["timestampNtz"]}}"""));
        RandomRows random = new RandomRows(files);
        for (int i = 0; i < files; i++) {
            String name = i + ".parquet";
            WrittenFile written = RowFiles.write(folder.resolve(name), schema, random.rows(schema, 1 + i % 3));
            ObjectNode add = json.createObjectNode().put("path", name).put("size", written.size());
            add.put("modificationTime", 0).put("dataChange", true).put("stats", written.stats());
            add.putObject("partitionValues");
            actions.add("{\"add\":" + add + "}");
        }
        Files.write(Files.createDirectory(folder.resolve("_delta_log")).resolve("0".repeat(20) + ".json"), actions);
        return spark.read().format("delta").load(folder.toString());
    }
}
