package dev.silt.spec.query;

import dev.silt.core.expression.Plans;
import dev.silt.core.expression.QueryError;
import dev.silt.core.expression.Scala;
import dev.silt.spec.model.FileSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedSubqueryColumnAliases;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Silt gives every files source a {@code _rescued_data}, so {@code SELECT *} over a join would fail for having two. */
final class RescuedColumns {
    private static final Pattern NAME = Pattern.compile("(?i)" + FileSource.RESCUED_DATA + "(_\\d+)?");

    private RescuedColumns() {}

    static boolean areIn(LogicalPlan relation) {
        return relation.resolved() && Stream.of(relation.schema().fieldNames()).anyMatch(NAME.asMatchPredicate());
    }

    /**
     * Gives each repeated one a number.
     *
     * @param overStandIns the same query in a form that needs no session
     */
    static LogicalPlan numbered(LogicalPlan query, LogicalPlan overStandIns) {
        List<String> written;
        try {
            written = List.of(Plans.analyze(overStandIns).schema().fieldNames());
        } catch (QueryError reportedByTheCaller) {
            return query;
        }
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (String column : written) {
            String name = column;
            for (int number = 2; NAME.matcher(name).matches() && !taken.add(name); number++) {
                name = FileSource.RESCUED_DATA + "_" + number;
            }
            names.add(name);
        }
        return names.equals(written) ? query : new UnresolvedSubqueryColumnAliases(Scala.seq(names), query);
    }
}
