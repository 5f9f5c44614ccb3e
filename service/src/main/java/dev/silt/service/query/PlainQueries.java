package dev.silt.service.query;

import dev.silt.core.expression.Scala;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.CompoundBody;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;

/** Tells the queries that want nothing of a table but its present rows from the statements that need Delta's catalog. */
final class PlainQueries {
    /** A row's file, and a column named with its database. */
    private static final Pattern BEYOND_ROWS = Pattern.compile("(?i)_metadata|input_file|\\bdefault\\b");

    private PlainQueries() {}

    static boolean isPlain(String statement, LogicalPlan parsed) {
        return !BEYOND_ROWS.matcher(statement).find() && isPlain(parsed);
    }

    private static boolean isPlain(QueryPlan<?> node) {
        if (node instanceof Command || node.nodeName().endsWith("Statement") || node instanceof CompoundBody) {
            return false;
        }
        if (node instanceof UnresolvedRelation table) {
            return table.multipartIdentifier().size() == 1 && table.options().isEmpty() && !table.isStreaming();
        }
        // Time travel and table_changes are among the other leaves.
        if (node.children().isEmpty()) {
            return node instanceof OneRowRelation
                    || node instanceof LocalRelation
                    || node instanceof UnresolvedInlineTable;
        }
        return Stream.concat(Scala.stream(node.children()), Scala.stream(node.innerChildren()))
                .allMatch(below -> isPlain((QueryPlan<?>) below));
    }
}
