package dev.silt.service.query;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.layout.Layout;
import dev.silt.core.error.UserError;
import dev.silt.core.expect.Expectation;
import dev.silt.core.expression.Functions;
import dev.silt.service.catalog.StoredTables;
import dev.silt.spec.model.DeltaSource;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Query;
import dev.silt.spec.model.Read;
import dev.silt.spec.model.Table;
import dev.silt.spec.model.View;
import dev.silt.spec.query.BoundQuery;
import dev.silt.spec.query.Namespace;
import dev.silt.transform.read.Input;
import dev.silt.transform.read.Scans;
import dev.silt.transform.read.Tables;
import dev.silt.transform.session.Jobs;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Gives a session the pipeline's tables, views and quarantines. That reads logs, so it takes only those that a statement can mean. */
final class SqlNames {
    private static final Pattern WORD = Pattern.compile("\\w+");

    /** Delta takes seconds to read a log, which pays only where its statistics can spare a query many files. */
    private static final int MOST_FILES_TO_SCAN = 100;

    private final Pipeline pipeline;
    private final SparkSession spark;
    private final StoredTables stored;
    private final boolean rowsOnly;
    private final Map<String, Boolean> defined = new HashMap<>();
    private final Set<String> tables = new TreeSet<>();
    private final Set<String> reasons = new LinkedHashSet<>();

    /** @param rowsOnly whether the statement wants nothing of a table but its present rows */
    SqlNames(Pipeline pipeline, SparkSession spark, boolean rowsOnly) {
        this.rowsOnly = rowsOnly;
        this.pipeline = pipeline;
        this.spark = spark;
        this.stored = new StoredTables(pipeline.storage());
    }

    void defineFor(String statement) {
        Set<String> words = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        WORD.matcher(statement).results().forEach(word -> words.add(word.group()));
        boolean namesIndirectly = words.contains("tables") || words.contains("identifier");
        Predicate<String> meant = name -> namesIndirectly || words.contains(name);
        List<String> replicated = pipeline.replications().isEmpty() ? List.of() : stored.names();
        Stream.of(
                        pipeline.tables().stream().flatMap(table -> Stream.of(table.name(), table.quarantineName())),
                        replicated.stream(),
                        Stream.of(Namespace.EVENT_LOG),
                        pipeline.views().stream().map(View::name))
                .flatMap(Function.identity())
                .filter(meant)
                .forEach(this::define);
        if (namesIndirectly
                || words.stream().anyMatch(word -> Table.quarantinedBy(word).isPresent())) {
            HiddenQuarantines.of(pipeline).forEach((name, parts) -> {
                if (meant.test(name) && stored.spelled(name).isEmpty()) {
                    HiddenQuarantines.rowsOf(parts, spark).createOrReplaceTempView(quoted(name));
                }
            });
        }
    }

    /** The tables that a run must leave alone if the statement writes. A quarantine is written with its table. */
    Set<String> tables() {
        return tables;
    }

    /** What kept names of the statement from being defined. */
    Optional<String> whyMissing() {
        return reasons.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", reasons));
    }

    private boolean define(String name) {
        if (!defined.containsKey(name)) {
            defined.put(name, pipeline.view(name).map(this::defineView).orElseGet(() -> defineTable(name)));
        }
        return requireNonNull(defined.get(name));
    }

    private boolean defineTable(String written) {
        Optional<Input> small = rowsOnly ? smallTable(written) : Optional.empty();
        if (small.isPresent()) {
            Jobs.dataset(spark, Scans.asStored(spark, small.get())).createOrReplaceTempView(quoted(written));
            return true;
        }
        if (!stored.hasColumns(written)) {
            return missing("Nothing has been written to " + written + " yet.");
        }
        String name = stored.spelled(written).orElseThrow();
        // An earlier statement of the session may have left the name to a scan.
        spark.catalog().dropTempView(quoted(name));
        if (!spark.catalog().tableExists(quoted(name))) {
            spark.catalog()
                    .createTable(quoted(name), pipeline.storage().resolve(name).toString(), "delta");
        }
        tables.add(pipeline.quarantinedBy(name).orElse(name));
        return true;
    }

    private Optional<Input> smallTable(String name) {
        try {
            return new Tables(pipeline.storage())
                    .pin(List.of(new Read(name, null, Read.Mode.WHOLE, false)))
                    .map(inputs -> inputs.get(0))
                    .filter(input -> input.table().files().size() <= MOST_FILES_TO_SCAN);
        } catch (UserError needsFeatureOfDelta) {
            return Optional.empty();
        }
    }

    private boolean defineView(View view) {
        if (view.query().isStreaming()) {
            return missing("The view " + view.name() + " is a stream, so only flows can read it.");
        }
        // The views that it reads are taken by name, and so with their rules.
        Query query = BoundQuery.of(view.query())
                .withMentions(mention -> mention.view() == null
                        ? mention
                        : mention.through(mention.read().name()));
        if (!query.reads().stream().allMatch(read -> defineInput(view, read))) {
            return false;
        }
        try {
            Dataset<Row> rows = Jobs.dataset(spark, pipeline.spark().parsing(() -> query.plan(this::relationOf)));
            withoutRejected(rows, view).createOrReplaceTempView(quoted(view.name()));
            return true;
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            if (failure instanceof AnalysisException mistake) {
                return missing("The view " + view.name() + " cannot be read: " + mistake.getSimpleMessage());
            }
            throw failure;
        }
    }

    private boolean defineInput(View view, Read read) {
        if (read.source() == null) {
            return define(read.name());
        }
        return read.source() instanceof DeltaSource
                || missing("The view " + view.name() + " reads the source " + read.name()
                        + ", which only a run can read.");
    }

    /** As a flow sees it. */
    private LogicalPlan relationOf(Read read) {
        Dataset<Row> rows = read.source() instanceof DeltaSource source
                ? spark.read().format("delta").load(source.path().toString())
                : spark.table(quoted(read.name()));
        return rows.drop(Layout.BOOKKEEPING).queryExecution().analyzed();
    }

    private Dataset<Row> withoutRejected(Dataset<Row> rows, View view) {
        LogicalPlan kept = rows.queryExecution().analyzed();
        for (Expectation rule : view.expectations()) {
            if (rule.diverts()) {
                Expression check = CatalystSqlParser$.MODULE$.parseExpression(rule.check());
                kept = new Filter(Functions.of(pipeline.functions()).expand(check), kept);
            }
        }
        return Jobs.dataset(spark, kept);
    }

    private boolean missing(String reason) {
        reasons.add(reason);
        return false;
    }

    private static String quoted(String name) {
        return "`" + name + "`";
    }
}
