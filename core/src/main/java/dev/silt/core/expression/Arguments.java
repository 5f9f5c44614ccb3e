package dev.silt.core.expression;

import dev.silt.core.schema.FieldNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Matches a call's arguments, by position or by name, with a function's parameters. */
final class Arguments {
    private Arguments() {}

    /**
     * One value for each parameter, in its type.
     *
     * @param defaults gives a parameter's default, or null
     */
    static List<Expression> of(
            UnresolvedFunction call, StructType parameters, Function<String, @Nullable Expression> defaults) {
        if (call.isDistinct()
                || call.filter().isDefined()
                || call.ignoreNulls().isDefined()
                || call.orderingWithinGroup().nonEmpty()) {
            throw mistake(call, parameters, "has a clause that only aggregate and window functions take");
        }
        Map<Integer, Expression> given = given(call, parameters);
        List<Expression> values = new ArrayList<>();
        for (StructField parameter : parameters.fields()) {
            Expression value =
                    given.containsKey(values.size()) ? given.get(values.size()) : defaults.apply(parameter.name());
            if (value == null) {
                throw mistake(call, parameters, "gives no value for `" + parameter.name() + "`");
            }
            values.add(parameter.dataType() instanceof NullType ? value : Trees.cast(value, parameter.dataType()));
        }
        return values;
    }

    private static Map<Integer, Expression> given(UnresolvedFunction call, StructType parameters) {
        Map<Integer, Expression> given = new HashMap<>();
        boolean byName = false;
        for (Expression argument : Scala.list(call.arguments())) {
            if (argument instanceof NamedArgumentExpression named) {
                byName = true;
                int ordinal = FieldNames.indexOf(parameters, named.key());
                if (ordinal < 0) {
                    throw mistake(call, parameters, "names the unknown parameter `" + named.key() + "`");
                }
                if (given.put(ordinal, named.value()) != null) {
                    throw mistake(call, parameters, "gives `" + named.key() + "` twice");
                }
            } else if (byName) {
                throw mistake(call, parameters, "has an argument without a name after a named one");
            } else if (argument instanceof Star) {
                throw mistake(call, parameters, "has * for its arguments");
            } else if (given.size() == parameters.size()) {
                throw mistake(call, parameters, "has too many arguments");
            } else {
                given.put(given.size(), argument);
            }
        }
        return given;
    }

    private static QueryError mistake(UnresolvedFunction call, StructType parameters, String problem) {
        String name = call.nameParts().head();
        return new QueryError(
                "The call of `" + name + "` " + problem,
                "Call it as " + name + "(" + String.join(", ", parameters.fieldNames()) + ").",
                call);
    }
}
