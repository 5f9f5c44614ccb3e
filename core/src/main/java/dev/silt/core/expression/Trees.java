package dev.silt.core.expression;

import static dev.silt.core.expression.Scala.list;
import static dev.silt.core.expression.Scala.seq;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.WithWindowDefinition;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;
import scala.Tuple3;
import scala.jdk.javaapi.CollectionConverters;

/** Walks Catalyst's trees, and makes their nodes. */
public final class Trees {
    private Trees() {}

    /** Parents come before their children. */
    static Stream<Expression> nodes(Expression root) {
        return Stream.iterate(List.of(root), level -> !level.isEmpty(), Trees::children)
                .flatMap(List::stream);
    }

    /** Does not recurse, and looks at no more than the limits allow. */
    static boolean exceeds(Expression root, int maxDepth, int maxNodes) {
        int nodes = 0;
        List<Expression> level = List.of(root);
        for (int depth = 1; !level.isEmpty(); depth++) {
            nodes += level.size();
            if (depth > maxDepth || nodes > maxNodes) {
                return true;
            }
            level = children(level);
        }
        return false;
    }

    /** Changes each operator's expressions, also in common table expressions and named windows, which are no children. */
    static LogicalPlan mapExpressions(LogicalPlan unresolved, UnaryOperator<Expression> change) {
        LogicalPlan plan =
                unresolved.mapChildren(child -> mapExpressions(child, change)).mapExpressions(change::apply);
        if (plan instanceof UnresolvedWith with) {
            List<Tuple3<String, SubqueryAlias, Option<Object>>> tables = list(with.cteRelations()).stream()
                    .map(table ->
                            new Tuple3<>(table._1(), (SubqueryAlias) mapExpressions(table._2(), change), table._3()))
                    .toList();
            return new UnresolvedWith(with.child(), seq(tables), with.allowRecursion());
        }
        if (plan instanceof WithWindowDefinition windows) {
            Map<String, WindowSpecDefinition> named =
                    new HashMap<>(CollectionConverters.asJava(windows.windowDefinitions()));
            named.replaceAll((name, window) -> (WindowSpecDefinition) change.apply(window));
            return new WithWindowDefinition(Scala.map(named), windows.child(), windows.forPipeSQL());
        }
        return plan;
    }

    /** Leaves any node but a subquery as it is. */
    static Expression mapSubquery(Expression node, UnaryOperator<LogicalPlan> change) {
        return node instanceof SubqueryExpression subquery ? subquery.withNewPlan(change.apply(subquery.plan())) : node;
    }

    static UnresolvedFunction call(String name, Expression... arguments) {
        return new UnresolvedFunction(
                seq(List.of(name)),
                seq(List.of(arguments)),
                false,
                Option.empty(),
                Option.empty(),
                seq(List.of()),
                false);
    }

    static Expression cast(Expression value, DataType type) {
        return new Cast(
                value,
                CharVarcharUtils.replaceCharVarcharWithString(type),
                Option.apply(CatalystSettings.timeZone()),
                EvalMode.ANSI());
    }

    static Expression text(String value) {
        return new Literal(UTF8String.fromString(value), DataTypes.StringType);
    }

    public static Alias alias(Expression value, String name) {
        return new Alias(value, name, NamedExpression.newExprId(), seq(List.of()), Option.empty(), seq(List.of()));
    }

    /** The line of its SQL text on which a node starts, or 0. */
    static int line(Expression node) {
        return node.origin().line().isDefined() ? (Integer) node.origin().line().get() : 0;
    }

    private static List<Expression> children(List<Expression> level) {
        return level.stream().flatMap(node -> list(node.children()).stream()).toList();
    }
}
