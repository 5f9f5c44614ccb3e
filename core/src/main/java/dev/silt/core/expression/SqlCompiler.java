package dev.silt.core.expression;

import dev.silt.core.error.UserError;
import java.util.BitSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CurrentTimeZone;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/** Resolves an expression as the only column of a query over its input, and binds it for Catalyst's interpreter. */
final class SqlCompiler {
    private static final Analyzer ANALYZER = CatalystSettings.apply(SqlCompiler::newAnalyzer);

    private SqlCompiler() {}

    static SqlExpression compile(String sql, StructType input) {
        Expression parsed = SqlParser.parse(sql);
        Expression bound;
        try {
            bound = CatalystSettings.apply(() -> resolve(sql, parsed, input));
        } catch (UserError e) {
            throw e;
        } catch (Exception e) { // Analysis also evaluates constant arguments, which may fail in any way.
            throw AnalysisErrors.explain(sql, parsed, input, e);
        }
        if (bound instanceof BoundReference column) {
            return SqlExpression.column(input, column.ordinal());
        }
        BitSet references = new BitSet();
        bound.foreach(node -> {
            if (node instanceof BoundReference column) {
                references.set(column.ordinal());
            } else if (node instanceof Nondeterministic random) {
                random.initialize(0);
            } else if (node instanceof Unevaluable) {
                throw SqlParser.notRowWise(sql, node.prettyName() + ", which needs a whole query");
            }
            return BoxedUnit.UNIT;
        });
        boolean deterministic = bound.deterministic() && !bound.containsPattern(TreePattern.CURRENT_LIKE());
        return new SqlExpression(sql, bound.dataType(), bound::eval, references, deterministic, -1);
    }

    private static Expression resolve(String sql, Expression parsed, StructType input) {
        LocalRelation relation =
                LocalRelation$.MODULE$.apply((StructType) CharVarcharUtils.replaceCharVarcharWithString(input));
        NamedExpression named = new UnresolvedAlias(parsed, Option.apply(unnamed -> "value"));
        LogicalPlan plan = ANALYZER.execute(
                new Project(CollectionConverters.asScala(List.of(named)).toList(), relation));
        if (plan.exists(node -> node instanceof Aggregate)) {
            throw SqlParser.notRowWise(sql, "an aggregate function");
        }
        if (plan.exists(node -> node instanceof Generate)) {
            throw SqlParser.notRowWise(sql, "a generator function");
        }
        ANALYZER.checkAnalysis(plan);
        if (!(ReplaceExpressions$.MODULE$.apply(plan) instanceof Project project)
                || !(project.child() instanceof LocalRelation)
                || project.projectList().size() != 1) {
            throw SqlParser.notRowWise(sql, "more than one row or column");
        }
        Expression value = (Expression) project.projectList().head();
        return BindReferences.bindReference(
                withTimeZone(value instanceof Alias alias ? alias.child() : value),
                package$.MODULE$.AttributeSeq(relation.output()),
                false);
    }

    /** Only Spark's optimizer gives current_timezone() a value, and it would stop the clock as well. */
    private static Expression withTimeZone(Expression node) {
        return node instanceof CurrentTimeZone
                ? Literal.create(CatalystSettings.TIME_ZONE, node.dataType())
                : node.mapChildren(SqlCompiler::withTimeZone);
    }

    private static Analyzer newAnalyzer() {
        // The catalog stays empty, so it needs no settings of Spark or Hadoop.
        InMemoryCatalog catalog = new InMemoryCatalog(new SparkConf(false), new Configuration(false));
        return new Analyzer(new SessionCatalog(catalog, FunctionRegistry$.MODULE$.builtin()));
    }
}
