package dev.silt.core.expression;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.TypeUtils;
import org.apache.spark.sql.catalyst.JavaTypeInference;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** A class that implements one of Spark's UDF interfaces, and the SQL types that it declares. */
final class JavaFunction {
    private static final Pattern INTERFACE = Pattern.compile("org\\.apache\\.spark\\.sql\\.api\\.java\\.UDF\\d+");

    private final FunctionDefinition.Java definition;
    private final Class<?> implementation;
    private final Class<?> udf;

    private JavaFunction(FunctionDefinition.Java definition, Class<?> implementation) {
        this.definition = definition;
        this.implementation = implementation;
        List<Class<?>> interfaces = ClassUtils.getAllInterfaces(implementation).stream()
                .filter(each -> INTERFACE.matcher(each.getName()).matches())
                .toList();
        if (interfaces.size() != 1) {
            throw mistake(
                    "implements " + interfaces.size() + " of Spark's UDF interfaces",
                    "Implement one of org.apache.spark.sql.api.java.UDF0 to UDF22.",
                    null);
        }
        udf = interfaces.get(0);
    }

    static JavaFunction load(FunctionDefinition.Java definition) {
        try {
            ClassLoader loader = Jars.loaderOf(definition);
            return new JavaFunction(definition, Class.forName(definition.className(), false, loader));
        } catch (ClassNotFoundException | LinkageError e) {
            throw new QueryError(
                    "Cannot load the class %s of the function `%s`%s"
                            .formatted(
                                    definition.className(),
                                    definition.name(),
                                    e instanceof LinkageError ? ": " + e : ""),
                    "Give its full name, and list its jar and those that it needs in `spark.jars`.",
                    0,
                    e);
        }
    }

    void check() {
        parameters();
        resultType();
        newInstance();
    }

    Expression replace(UnresolvedFunction call) {
        // One struct carries the arguments, since Scala has another interface for each number of them.
        List<Expression> fields = new ArrayList<>();
        for (Expression argument : Arguments.of(call, parameters(), name -> null)) {
            fields.add(Trees.text("argument" + (fields.size() / 2 + 1)));
            fields.add(argument);
        }
        Expression value = new ScalaUDF(
                new JavaCall(definition),
                resultType(),
                Scala.seq(List.of(new CreateNamedStruct(Scala.seq(fields)))),
                Scala.seq(List.of()),
                Option.empty(),
                Option.apply(definition.name()),
                true,
                true);
        DataType returns = definition.returns();
        return returns == null ? value : Trees.cast(value, returns);
    }

    Object newInstance() {
        try {
            return implementation.getConstructor().newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            throw mistake(
                    "cannot be made: " + Objects.requireNonNullElse(e.getCause(), e),
                    "It must be public, with a public constructor that takes nothing.",
                    e);
        }
    }

    Method method() {
        return udf.getMethods()[0];
    }

    /** The Java type of a parameter, or after the last one that of the result. */
    Type declared(int position) {
        return TypeUtils.getTypeArguments(implementation, udf)
                .getOrDefault(udf.getTypeParameters()[position], Object.class);
    }

    /** NullType stands for a parameter that takes its argument as it is. */
    private StructType parameters() {
        int count = method().getParameterCount();
        StructType given = definition.parameters();
        if (given != null && given.size() != count) {
            throw mistake("takes %d arguments, not %d".formatted(count, given.size()), "Correct `parameters`.", null);
        }
        if (given != null) {
            return given;
        }
        StructType parameters = new StructType();
        for (int i = 0; i < count; i++) {
            parameters =
                    parameters.add("argument" + (i + 1), exactType(declared(i)).orElse(DataTypes.NullType));
        }
        return parameters;
    }

    private DataType resultType() {
        Type declared = declared(method().getParameterCount());
        return exactType(declared)
                .or(() -> Optional.ofNullable(definition.returns()).map(CharVarcharUtils::replaceCharVarcharWithString))
                .or(() -> sqlType(declared))
                .orElseThrow(() -> mistake(
                        "returns " + declared.getTypeName() + ", which names no SQL type",
                        "Give the type in `returns`.",
                        null));
    }

    /** A BigDecimal does not say its scale. */
    private static Optional<DataType> exactType(Type type) {
        return sqlType(type).filter(found -> !found.existsRecursively(part -> part instanceof DecimalType));
    }

    private static Optional<DataType> sqlType(Type type) {
        try {
            return Optional.of(JavaTypeInference.inferDataType(type)._1())
                    .filter(found -> !found.existsRecursively(part -> part instanceof StructType));
        } catch (RuntimeException e) { // Spark has no way to ask but to try.
            return Optional.empty();
        }
    }

    private QueryError mistake(String problem, String remedy, @Nullable Throwable cause) {
        return new QueryError(
                "The class %s of the function `%s` %s".formatted(definition.className(), definition.name(), problem),
                remedy,
                0,
                cause);
    }
}
