package dev.silt.service.query;

import dev.silt.core.error.UserError;
import dev.silt.core.expression.Functions;
import dev.silt.core.expression.JsonField;
import dev.silt.service.control.Holds;
import dev.silt.service.logs.Console;
import dev.silt.spec.model.Pipeline;
import dev.silt.transform.session.Jobs;
import dev.silt.transform.session.SparkSessions;
import io.delta.exceptions.DeltaConcurrentModificationException;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Spark SQL over a pipeline's tables, by their names. */
public final class QuerySession implements AutoCloseable {
    private final Pipeline pipeline;
    private final WriteGuard guard;
    private final SparkSession spark;

    public QuerySession(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.guard = new WriteGuard(pipeline);
        this.spark = SparkSessions.create(pipeline, builder -> builder.withExtensions(guard::install));
        SparkSession.setActiveSession(spark);
    }

    /** Runs one statement and prints its result. */
    public void print(String statement, boolean mayWrite, ResultFormat format, Console console) {
        LogicalPlan parsed = parse(statement);
        SqlNames names = new SqlNames(pipeline, spark, !mayWrite && PlainQueries.isPlain(statement, parsed));
        try {
            guard.allowWrites(true);
            names.defineFor(statement);
            guard.allowWrites(mayWrite);
            ResultPrinter.print(
                    mayWrite ? runHolding(names.tables(), statement, parsed, console) : run(statement, parsed),
                    format,
                    console);
        } catch (DeltaConcurrentModificationException lost) {
            throw new UserError(
                    "Another writer changed the table while the statement was writing to it, so that write was given up",
                    "Run it again. A running pipeline pauses the table for a statement that names it and has the same state_dir.",
                    lost);
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            throw explained(failure, names.whyMissing());
        }
    }

    private static RuntimeException explained(Exception failure, Optional<String> whyMissing) {
        if (!(failure instanceof SparkThrowable)) {
            return ExceptionUtils.asRuntimeException(failure);
        }
        String message = failure instanceof AnalysisException analysis
                ? analysis.getSimpleMessage()
                : String.valueOf(failure.getMessage());
        return new UserError(message.strip(), whyMissing.orElse("Correct the statement."), failure);
    }

    private LogicalPlan parse(String statement) {
        try {
            return spark.sessionState().sqlParser().parsePlan(statement);
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            throw explained(failure, Optional.empty());
        }
    }

    /** Spark carries a command out before it gives the result. */
    private Dataset<Row> runHolding(Set<String> tables, String statement, LogicalPlan parsed, Console console) {
        try (Holds.Hold hold = new Holds(pipeline).take(tables)) {
            hold.awaitPause(console);
            return run(statement, parsed);
        }
    }

    private Dataset<Row> run(String statement, LogicalPlan parsed) {
        if (pipeline.functions().isEmpty() && !statement.contains(":")) {
            return spark.sql(statement);
        }
        LogicalPlan expanded = pipeline.spark()
                .parsing(() -> Functions.of(pipeline.functions()).expand(JsonField.placeIn(parsed)));
        return expanded.equals(parsed) ? spark.sql(statement) : Jobs.dataset(spark, expanded);
    }

    @Override
    public void close() {
        SparkSession.clearActiveSession();
    }
}
