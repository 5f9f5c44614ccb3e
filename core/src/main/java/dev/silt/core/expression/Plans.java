package dev.silt.core.expression;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.analysis.ResolveEventTimeWatermark$;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry$;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/** Analyzes queries with Catalyst alone, which needs no Spark session. */
public final class Plans {
    private Plans() {}

    /** A stand-in for an input. Each mention of an input needs its own. */
    public static LogicalPlan relation(StructType schema, boolean streaming) {
        StructType plain = (StructType) CharVarcharUtils.replaceCharVarcharWithString(schema);
        return new LocalRelation(
                Scala.seq(Scala.list(DataTypeUtils.toAttributes(plain))),
                Scala.seq(List.of()),
                streaming,
                Option.empty());
    }

    /** Throws a {@link QueryError} for text that is not one query. */
    public static LogicalPlan parse(String sql) {
        SqlLimits.check(sql);
        try {
            LogicalPlan parsed = CatalystSettings.apply(() -> CatalystSqlParser$.MODULE$.parseQuery(sql));
            return sql.contains(":") ? JsonField.placeIn(parsed) : parsed;
        } catch (Exception e) { // Scala throws checked exceptions without declaring them.
            int line = e instanceof ParseException syntax && syntax.line().isDefined()
                    ? (Integer) syntax.line().get()
                    : 0;
            throw new QueryError(
                    "Cannot parse the query: " + SparkMessages.firstSentence(e), "Write it in Spark SQL.", line, e);
        } catch (StackOverflowError e) {
            throw new QueryError("The query is nested too deeply", "Simplify it.", 0, null);
        }
    }

    /** Throws a {@link QueryError} for a query that does not resolve. */
    public static LogicalPlan analyze(LogicalPlan unresolved) {
        return CatalystSettings.apply(() -> {
            LogicalPlan plan = unresolved;
            try {
                plan = analyzer().execute(unresolved);
                analyzer().checkAnalysis(plan);
                return plan;
            } catch (Exception e) { // Analysis also evaluates constant arguments, which may fail in any way.
                throw AnalysisErrors.explain(plan, e);
            } catch (StackOverflowError e) {
                throw new QueryError("The query is nested too deeply", "Simplify it.", 0, null);
            }
        });
    }

    /** Throws a {@link QueryError} for a call of an unknown function, which shows whatever the inputs' columns are. */
    public static void requireKnownFunctions(LogicalPlan unresolved) {
        AnalysisErrors.explainUnknownFunction(unresolved).ifPresent(error -> {
            throw error;
        });
    }

    /** Empty ones, as an optimizer needs them. */
    public static CatalogManager catalogs() {
        return analyzer().catalogManager();
    }

    static Analyzer analyzer() {
        return Shared.ANALYZER;
    }

    /** Loading it takes seconds, which a mere relation should not cost. */
    private static final class Shared {
        // The catalog stays empty, so it needs no settings of Spark or Hadoop.
        static final Analyzer ANALYZER = CatalystSettings.apply(() ->
                new Analyzer(new SessionCatalog(
                        new InMemoryCatalog(new SparkConf(false), new Configuration(false)),
                        FunctionRegistry$.MODULE$.builtin(),
                        TableFunctionRegistry$.MODULE$.builtin())) {
                    /** Only a session's analyzer has this rule by itself. */
                    @Override
                    public Seq<Rule<LogicalPlan>> extendedResolutionRules() {
                        return Scala.seq(List.of(ResolveEventTimeWatermark$.MODULE$));
                    }
                });
    }
}
