package dev.silt.core.expression;

import dev.silt.core.error.UserError;
import dev.silt.core.schema.FieldNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedExtractValue;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.expressions.UnresolvedNamedLambdaVariable;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** Writes out one call, with the calls that its body makes in turn. */
final class Expansion {
    private static final int MAX_NODES = 10_000;
    private static final int MAX_DEPTH = 2 * SqlParser.MAX_DEPTH;
    private static final int MAX_CALLS = 2_000;
    private static final int MAX_CALL_DEPTH = 32;

    private final Functions functions;
    private final List<String> callers = new ArrayList<>();
    private final Map<String, Expression> parsedTexts = new HashMap<>();
    private int calls;

    Expansion(Functions functions) {
        this.functions = functions;
    }

    /** The call's own arguments are written out already. */
    Expression writeOut(FunctionDefinition function, UnresolvedFunction call) {
        try {
            return CurrentOrigin.withOrigin(call.origin(), () -> replace(function, call));
        } catch (UserError e) {
            // A line of some body would mislead.
            throw e instanceof QueryError mistake
                    ? new QueryError(mistake.problem(), mistake.remedy(), Trees.line(call), e.getCause())
                    : e;
        }
    }

    /** Analyzes a call whose arguments are columns, and one that takes every default. */
    DataType tryOut(FunctionDefinition.Sql function) {
        List<Expression> all = new ArrayList<>();
        List<Expression> required = new ArrayList<>();
        for (StructField parameter : FieldNames.distinctFields(function.parameters())) {
            Expression argument =
                    new NamedArgumentExpression(parameter.name(), UnresolvedAttribute.quoted(parameter.name()));
            all.add(argument);
            if (!function.defaults().containsKey(parameter.name())) {
                required.add(argument);
            }
        }
        if (required.size() < all.size()) {
            typeOf(function, required);
        }
        return typeOf(function, all);
    }

    private DataType typeOf(FunctionDefinition.Sql function, List<Expression> arguments) {
        Expression value = replace(function, Trees.call(function.name(), arguments.toArray(Expression[]::new)));
        return SqlCompiler.resolve(function.body(), value, function.parameters())
                .dataType();
    }

    private Expression replace(FunctionDefinition function, UnresolvedFunction call) {
        if (callers.contains(function.name())) {
            throw new QueryError(
                    "The function `%s` calls itself: %s -> %s"
                            .formatted(function.name(), String.join(" -> ", callers), function.name()),
                    "Write it without recursion.",
                    call);
        }
        callers.add(function.name());
        if (++calls > MAX_CALLS || callers.size() > MAX_CALL_DEPTH || Trees.exceeds(call, MAX_DEPTH, MAX_NODES)) {
            throw tooLarge(call);
        }
        Expression value = function instanceof FunctionDefinition.Sql sql
                ? inline(sql, call)
                : JavaFunction.load((FunctionDefinition.Java) function).replace(call);
        if (Trees.exceeds(value, MAX_DEPTH, MAX_NODES)) {
            throw tooLarge(call);
        }
        callers.remove(callers.size() - 1);
        return value;
    }

    private Expression inline(FunctionDefinition.Sql function, UnresolvedFunction call) {
        List<Expression> arguments = Arguments.of(call, function.parameters(), name -> {
            String text = function.defaults().get(name);
            return text == null ? null : substitute(function, parse(function, text), Map.of());
        });
        Map<String, Expression> scope = new HashMap<>();
        Map<UnresolvedNamedLambdaVariable, Expression> evaluatedOnce = new LinkedHashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            String name = key(function.parameters().fields()[i].name());
            Expression argument = arguments.get(i);
            if (argument.exists(node -> BuiltIns.isRandom(node) || node instanceof ScalaUDF)) {
                evaluatedOnce.put(variable(function, name), argument);
                argument = variable(function, name);
            }
            scope.put(name, argument);
        }
        Expression body = substitute(function, parse(function, function.body()), scope);
        for (Map.Entry<UnresolvedNamedLambdaVariable, Expression> once : evaluatedOnce.entrySet()) {
            // A lambda over an array of one is the only way to name a value that works wherever an expression does.
            Expression lambda = new LambdaFunction(body, Scala.seq(List.of(once.getKey())), false);
            Expression results = Trees.call("transform", Trees.call("array", once.getValue()), lambda);
            body = new UnresolvedExtractValue(results, new Literal(0, DataTypes.IntegerType));
        }
        DataType returns = function.returns();
        return returns == null ? body : Trees.cast(body, returns);
    }

    private Expression substitute(FunctionDefinition.Sql function, Expression node, Map<String, Expression> scope) {
        if (node instanceof UnresolvedAttribute name) {
            return lookUp(function, Scala.list(name.nameParts()), scope);
        }
        if (node instanceof UnresolvedNamedLambdaVariable name) {
            return lookUp(function, Scala.list(name.nameParts()), scope);
        }
        Map<String, Expression> inner = node instanceof LambdaFunction ? new HashMap<>(scope) : scope;
        if (node instanceof LambdaFunction lambda) {
            Scala.list(lambda.arguments())
                    .forEach(each -> inner.put(key(each.name()), variable(function, each.name())));
        }
        Expression written = node.mapChildren(child -> substitute(function, child, inner));
        FunctionDefinition called = functions.calledBy(written);
        return called == null ? written : replace(called, (UnresolvedFunction) written);
    }

    private static Expression lookUp(
            FunctionDefinition.Sql function, List<String> name, Map<String, Expression> scope) {
        boolean qualified =
                name.size() > 1 && name.get(0).equalsIgnoreCase(function.name()) && scope.containsKey(key(name.get(1)));
        List<String> path = qualified ? name.subList(1, name.size()) : name;
        Expression value = scope.get(key(path.get(0)));
        if (value == null) {
            if (name.size() == 1 && BuiltIns.needsNoParentheses(name.get(0))) {
                return Trees.call(name.get(0));
            }
            throw new QueryError(
                    "The function `%s` has no parameter `%s`".formatted(function.name(), path.get(0)),
                    "A body sees only its parameters, and a default sees none.",
                    0,
                    null);
        }
        for (String field : path.subList(1, path.size())) {
            value = new UnresolvedExtractValue(value, Trees.text(field));
        }
        return value;
    }

    private Expression parse(FunctionDefinition.Sql function, String text) {
        return parsedTexts.computeIfAbsent(text, sql -> {
            Expression parsed = SqlParser.parse(sql);
            Optional<String> refused =
                    parsed.exists(node -> node instanceof Star) ? Optional.of("*") : BuiltIns.beyondOneRow(parsed);
            if (refused.isPresent()) {
                throw new QueryError(
                        "The function `" + function.name() + "` uses " + refused.get(),
                        "Write one expression over its parameters.",
                        parsed);
            }
            return parsed instanceof Alias named ? named.child() : parsed;
        });
    }

    /** No function is inside itself, so a name that includes the function's captures nothing in an argument. */
    private static UnresolvedNamedLambdaVariable variable(FunctionDefinition function, String name) {
        return new UnresolvedNamedLambdaVariable(Scala.seq(List.of(function.name() + "#" + key(name))));
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private QueryError tooLarge(Expression call) {
        return new QueryError(
                "The call of `%s` is too large when written out: the limits are %d terms, %d levels, %d calls and %d calls inside each other"
                        .formatted(callers.get(0), MAX_NODES, MAX_DEPTH, MAX_CALLS, MAX_CALL_DEPTH),
                "Compute its parts as columns of a subselect.",
                call);
    }
}
