package dev.silt.core.expression;

import dev.silt.core.change.SourceMetadata;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.unsafe.types.UTF8String;

/** Says in a user's terms why an expression or a query does not resolve. */
final class AnalysisErrors {
    private AnalysisErrors() {}

    static QueryError explain(LogicalPlan plan, Exception error) {
        int line =
                error instanceof AnalysisException analysis && analysis.line().isDefined()
                        ? (Integer) analysis.line().get()
                        : 0;
        Optional<QueryError> unknown = explainUnknownFunction(plan);
        if (unknown.isPresent()) {
            return unknown.get();
        }
        if (error instanceof AnalysisException analysis
                && String.valueOf(analysis.getCondition()).startsWith("UNRESOLVED_COLUMN")) {
            String name = analysis.getMessageParameters().getOrDefault("objectName", "");
            return new QueryError("Unknown column " + SparkMessages.shorten(name), suggest(name, plan), line, error);
        }
        if (error instanceof AnalysisException analysis
                && "ASSIGNMENT_ARITY_MISMATCH".equals(analysis.getCondition())) {
            Map<String, String> counts = analysis.getMessageParameters();
            return new QueryError(
                    "The list of columns has %s, and its query gives %s"
                            .formatted(counts.get("numExpr"), counts.get("numTarget")),
                    "Name each of the query's columns, or leave the list out.",
                    line,
                    error);
        }
        return new QueryError(SparkMessages.firstSentence(error), "Correct the SQL.", line, error);
    }

    static Optional<QueryError> explainUnknownFunction(LogicalPlan plan) {
        return unknownFunction(plan)
                .map(call -> new QueryError(
                        "Unknown function " + call.nameParts().mkString("."),
                        "Use one of Spark SQL's built-in functions, or one that the pipeline declares.",
                        call));
    }

    private static Optional<UnresolvedFunction> unknownFunction(LogicalPlan plan) {
        return Scala.list(plan.expressions()).stream()
                .flatMap(Trees::nodes)
                .filter(node -> node instanceof UnresolvedFunction call
                        && !call.isInternal()
                        && !BuiltIns.has(BuiltIns.nameOf(call)))
                .map(UnresolvedFunction.class::cast)
                .findFirst()
                .or(() -> Stream.concat(Scala.list(plan.children()).stream(), Scala.list(plan.innerChildren()).stream())
                        .flatMap(child ->
                                child instanceof LogicalPlan inner ? unknownFunction(inner).stream() : Stream.empty())
                        .findFirst());
    }

    /** Spark's own proposals mind case. */
    private static String suggest(String quotedName, LogicalPlan plan) {
        UTF8String name = lowerCase(quotedName.replaceFirst(".*`\\.`", "").replace("`", ""));
        return columnsAtFirstGap(plan)
                .filter(column -> !column.equals(SourceMetadata.STORED_NAME))
                .min(Comparator.comparingInt(column -> lowerCase(column).levenshteinDistance(name)))
                .map(nearest -> "Did you mean `" + nearest + "`?")
                .orElse("The input has no columns.");
    }

    /** What the lowest operator that does not resolve can see. */
    private static Stream<String> columnsAtFirstGap(LogicalPlan plan) {
        List<LogicalPlan> children = Scala.list(plan.children());
        return children.stream()
                .filter(child -> !child.resolved())
                .findFirst()
                .map(AnalysisErrors::columnsAtFirstGap)
                .orElseGet(() -> Stream.concat(
                        children.stream()
                                .flatMap(child -> Scala.list(child.output()).stream())
                                .map(Attribute::name),
                        Scala.list(plan.subqueries()).stream().flatMap(AnalysisErrors::columnsAtFirstGap)));
    }

    private static UTF8String lowerCase(String name) {
        return UTF8String.fromString(name).toLowerCase();
    }
}
