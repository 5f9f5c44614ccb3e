package dev.silt.core.expression;

import java.util.List;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Resolves an expression as the only column of a query over its input, and binds it for Catalyst's interpreter. */
final class SqlCompiler {
    private SqlCompiler() {}

    static SqlExpression compile(String sql, StructType input, List<FunctionDefinition> functions) {
        Expression bound = bind(sql, input, functions);
        if (bound instanceof BoundReference column) {
            return SqlExpression.column(input, column.ordinal());
        }
        Binding.seed(bound);
        boolean deterministic = bound.deterministic() && !bound.containsPattern(TreePattern.CURRENT_LIKE());
        return new SqlExpression(
                sql, bound.dataType(), bound::eval, Binding.references(List.of(bound)), deterministic, -1);
    }

    static Expression bind(String sql, StructType input, List<FunctionDefinition> functions) {
        return resolve(sql, Functions.of(functions).expand(SqlParser.parse(sql)), input);
    }

    static Expression resolve(String sql, Expression parsed, StructType input) {
        BuiltIns.beyondOneRow(parsed).ifPresent(construct -> {
            throw SqlParser.notRowWise(sql, construct);
        });
        LogicalPlan relation = Plans.relation(input, false);
        NamedExpression named = new UnresolvedAlias(parsed, Option.apply(unnamed -> "value"));
        LogicalPlan plan;
        try {
            plan = Plans.analyze(new Project(Scala.seq(List.of(named)), relation));
        } catch (QueryError e) {
            throw new QueryError(e.problem() + " in " + SparkMessages.quote(sql), e.remedy(), e.line(), e.getCause());
        }
        if (!(plan instanceof Project project)
                || !(project.child() instanceof LocalRelation)
                || project.projectList().size() != 1) {
            throw SqlParser.notRowWise(sql, "more than one row or column");
        }
        Expression bound = Binding.bind(
                (Expression) ((Project) Binding.finish(plan)).projectList().head(), relation);
        Trees.nodes(bound).filter(Unevaluable.class::isInstance).findFirst().ifPresent(node -> {
            throw SqlParser.notRowWise(sql, node.prettyName() + ", which needs a whole query");
        });
        return bound;
    }
}
