package dev.silt.bench.workload;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;

import dev.silt.bench.contender.Contender;
import dev.silt.bench.contender.Replica;
import dev.silt.bench.feed.Digest;
import dev.silt.bench.feed.Feed;
import dev.silt.bench.feed.Order;
import dev.silt.bench.peer.PeerSession;
import dev.silt.core.storage.StoragePath;
import dev.silt.spec.model.Connector;
import io.delta.tables.DeltaTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads replicas with delta-spark, and compares them with their source and with each other. */
public final class TableCheck implements AutoCloseable {
    private static final int KEYS_SHOWN = 5;
    private static final int FETCH_ROWS = 10_000;

    private final SparkSession spark;

    public TableCheck(Path directory) {
        this(directory, Map.of());
    }

    public TableCheck(Path directory, Map<String, String> settings) {
        this.spark = PeerSession.start(directory, settings);
    }

    /** What is wrong with these replicas of one topic; empty if nothing is. */
    List<String> disagreements(List<Replica> replicas) {
        Replica first = replicas.get(0);
        List<Dataset<Row>> tables = replicas.stream().map(this::rowHashes).toList();
        List<String> problems = new ArrayList<>();
        if (tables.size() == 2) {
            tables.forEach(Dataset::persist);
            List<Long> keys = differingKeys(tables.get(0), tables.get(1));
            if (!keys.isEmpty()) {
                problems.add("the tables differ, first at keys " + keys);
            }
        }
        for (int index = 0; index < tables.size(); index++) {
            problems.addAll(differences(
                    replicas.get(index).contender().name(),
                    tables.get(index),
                    first.topic().feed(),
                    first.history()));
        }
        spark.catalog().clearCache();
        return problems;
    }

    /** What is wrong with Silt's replica of a feed, on any storage. */
    public List<String> disagreements(StoragePath table, Feed feed, boolean history) {
        Dataset<Row> rows = spark.read().format("delta").options(table.hadoop()).load(table.text());
        return differences("Silt", rowHashes(rows, feed.columns().names(), history), feed, history);
    }

    private static List<String> differences(String owner, Dataset<Row> hashes, Feed feed, boolean history) {
        Digest expected = history ? feed.source().allVersions() : feed.source().currentRows();
        Row totals =
                hashes.selectExpr("count(*)", "coalesce(bit_xor(hash), 0L)").first();
        Digest actual = new Digest(totals.getLong(0), totals.getLong(1));
        return actual.equals(expected)
                ? List.of()
                : List.of("%s has %s, the model %s".formatted(owner, actual, expected));
    }

    /** What is wrong with these SCD 1 replicas, each in its contender's directory, of a database's orders. */
    public List<String> disagreements(Dataset<Row> source, Map<Contender, Path> directories) {
        Dataset<Row> expected = rowHashes(source, false).persist();
        List<String> problems = new ArrayList<>();
        directories.forEach((contender, directory) -> {
            List<Long> keys = differingKeys(
                    expected, rowHashes(contender.normalize(read(contender.table(directory)), false), false));
            if (!keys.isEmpty()) {
                problems.add(contender.name() + " differs from the database, first at keys " + keys);
            }
        });
        spark.catalog().clearCache();
        return problems;
    }

    public Dataset<Row> read(Path table) {
        return spark.read().format("delta").load(table.toString());
    }

    public Dataset<Row> read(Path table, long version) {
        return spark.read().format("delta").option("versionAsOf", version).load(table.toString());
    }

    long versionOf(Path table) {
        return DeltaTable.forPath(spark, table.toString()).history(1).first().<Long>getAs("version");
    }

    public Dataset<Row> readChanges(Path table) {
        return spark.read()
                .format("delta")
                .option("readChangeFeed", true)
                .option("startingVersion", 0)
                .load(table.toString());
    }

    /** The sums of an event log's counts: {@code dataset}, {@code name}, {@code passed} and {@code failed}. */
    public Dataset<Row> ruleCounts(Path eventLog) {
        return read(eventLog)
                .where("event_type = 'flow_progress'")
                .selectExpr("inline(from_json(get_json_object(details, '$.expectations'),"
                        + " 'array<struct<name string, dataset string, passed long, failed long>>'))")
                .groupBy("dataset", "name")
                .agg(expr("sum(passed) AS passed"), expr("sum(failed) AS failed"));
    }

    public Dataset<Row> read(Connector.BuiltIn database, String table) {
        return spark.read()
                .format("jdbc")
                .option("url", "jdbc:" + database)
                .option("user", database.user())
                .option("password", database.password())
                .option("dbtable", table)
                .option("fetchsize", FETCH_ROWS)
                .load();
    }

    private Dataset<Row> rowHashes(Replica replica) {
        return rowHashes(replica.contender().normalize(read(replica.table()), replica.history()), replica.history());
    }

    private static Dataset<Row> rowHashes(Dataset<Row> table, boolean history) {
        return rowHashes(table, Order.COLUMNS, history);
    }

    private static Dataset<Row> rowHashes(Dataset<Row> table, List<String> names, boolean history) {
        String columns = String.join(", ", names) + (history ? ", __START_AT, __END_AT" : "");
        return table.selectExpr("id", "xxhash64(" + columns + ") AS hash");
    }

    private static List<Long> differingKeys(Dataset<Row> left, Dataset<Row> right) {
        return left
                .withColumn("side", lit(1))
                .union(right.withColumn("side", lit(-1)))
                .repartition(col("id"))
                .groupBy("id", "hash")
                .agg(expr("sum(side) AS surplus"))
                .where("surplus <> 0")
                .select("id")
                .distinct()
                .orderBy("id")
                .takeAsList(KEYS_SHOWN)
                .stream()
                .map(row -> row.<Long>getAs("id"))
                .toList();
    }

    @Override
    public void close() {
        spark.stop();
    }
}
