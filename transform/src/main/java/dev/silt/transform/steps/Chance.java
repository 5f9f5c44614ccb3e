package dev.silt.transform.steps;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Operators;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AesEncrypt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** Finds what may make a query give other rows over the same inputs. It takes plans in which the clock is marked. */
final class Chance {
    private Chance() {}

    /** Whether the result may differ from one moment of a day to the next. */
    static boolean varies(LogicalPlan plan) {
        return !obstaclesIn(plan).isEmpty()
                || Operators.nodesWithSubqueries(plan).flatMap(Operators::terms).anyMatch(Moment::isNow);
    }

    static List<String> obstaclesIn(LogicalPlan plan) {
        return Operators.nodesWithSubqueries(plan)
                .flatMap(node -> Stream.concat(
                        obstacleOf(node).stream(), Operators.terms(node).flatMap(term -> obstacleOf(term).stream())))
                .distinct()
                .toList();
    }

    private static Optional<String> obstacleOf(LogicalPlan node) {
        if (node instanceof Sample) {
            return Optional.of("TABLESAMPLE is not deterministic");
        }
        if (!(node instanceof Filter) && Operators.terms(node).anyMatch(Moment::isNow)) {
            return Optional.of("current_timestamp() is used outside WHERE and HAVING");
        }
        return node.children().isEmpty() && Operators.terms(node).anyMatch(Moment::isMark)
                ? Optional.of("VALUES reads the clock")
                : Optional.empty();
    }

    private static Optional<String> obstacleOf(Expression term) {
        boolean isCause = !(term instanceof SubqueryExpression)
                && isUnsteady(term)
                && Scala.stream(term.children()).noneMatch(Chance::isUnsteady);
        return isCause ? Optional.of(term.prettyName() + "() is not deterministic") : Optional.empty();
    }

    private static boolean isUnsteady(Expression term) {
        return !term.deterministic()
                || term.containsPattern(TreePattern.CURRENT_LIKE())
                || (term instanceof AesEncrypt cipher && drawsItsVector(cipher));
    }

    /** Spark calls it deterministic all the same. */
    private static boolean drawsItsVector(AesEncrypt cipher) {
        boolean needsNone = cipher.mode().foldable()
                && String.valueOf(cipher.mode().eval(null)).equalsIgnoreCase("ECB");
        return !needsNone
                && cipher.iv().foldable()
                && cipher.iv().eval(null) instanceof byte[] given
                && given.length == 0;
    }
}
