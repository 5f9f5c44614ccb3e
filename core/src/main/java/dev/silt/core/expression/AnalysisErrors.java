package dev.silt.core.expression;

import dev.silt.core.error.UserError;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Says in a user's terms why an expression does not resolve. */
final class AnalysisErrors {
    private AnalysisErrors() {}

    static UserError explain(String sql, Expression parsed, StructType input, Exception error) {
        String where = " in " + SparkMessages.quote(sql);
        Option<Expression> unknown = parsed.find(node -> node instanceof UnresolvedFunction call && !isBuiltIn(call));
        if (unknown.isDefined()) {
            return new UserError(
                    "Unknown function " + nameOf((UnresolvedFunction) unknown.get()) + where,
                    "Use one of Spark SQL's built-in functions.",
                    error);
        }
        if (error instanceof AnalysisException analysis
                && String.valueOf(analysis.getCondition()).startsWith("UNRESOLVED_COLUMN")) {
            String name = analysis.getMessageParameters().getOrDefault("objectName", "");
            return new UserError("Unknown column " + name + where, suggestColumn(name, input), error);
        }
        return new UserError(SparkMessages.firstSentence(error) + where, "Correct the expression.", error);
    }

    private static boolean isBuiltIn(UnresolvedFunction call) {
        return FunctionRegistry$.MODULE$.builtin().functionExists(new FunctionIdentifier(nameOf(call)));
    }

    private static String nameOf(UnresolvedFunction call) {
        return call.nameParts().mkString(".");
    }

    private static String suggestColumn(String quotedName, StructType input) {
        UTF8String name = UTF8String.fromString(quotedName.replace("`", "")).toLowerCase();
        return Arrays.stream(input.fieldNames())
                .min(Comparator.comparingInt(
                        column -> UTF8String.fromString(column).toLowerCase().levenshteinDistance(name)))
                .map(nearest -> "Did you mean `" + nearest + "`?")
                .orElse("The input has no columns.");
    }
}
