package dev.silt.core.expression;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.analysis.UnresolvedExtractValue;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SemiStructuredExtract;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.variant.VariantGet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** {@code value:path}, which Spark has only for a VARIANT, also for JSON text. Catalyst needs it to be public. */
public final class JsonField extends Expression implements CodegenFallback, Serializable {
    private static final long serialVersionUID = 1;

    @SuppressWarnings("serial") // Each of Catalyst's expressions is serializable, though their class does not say so.
    private final Expression child;

    private final String path;
    private transient @Nullable Function<Object, @Nullable Object> reader;

    public JsonField(Expression child, String path) {
        this.child = child;
        this.path = path;
    }

    /** Puts it in place of Spark's own throughout a parsed query. */
    public static LogicalPlan placeIn(LogicalPlan parsed) {
        return Trees.mapExpressions(parsed, JsonField::placeIn);
    }

    static Expression placeIn(Expression parsed) {
        return Binding.replace(parsed, node -> CurrentOrigin.withOrigin(node.origin(), () -> replace(node)));
    }

    private static Expression replace(Expression node) {
        if (node instanceof SemiStructuredExtract extract) {
            return new JsonField(extract.child(), extract.field());
        }
        if (node instanceof Alias named
                && named.child() instanceof JsonField
                && named.name().matches("`.+`")) {
            // Spark's parser names the column after the last field, with its back quotes.
            return Trees.alias(
                    named.child(), named.name().substring(1, named.name().length() - 1));
        }
        if (node instanceof UnresolvedExtractValue part
                && part.child() instanceof Alias named
                && named.child() instanceof JsonField field) {
            return field.goingOn(part.extraction(), named.name()).orElse(node);
        }
        return Trees.mapSubquery(node, JsonField::placeIn);
    }

    /** Spark's parser ends a path at {@code [*]}, and takes that and the rest for subscripts. */
    private Optional<Expression> goingOn(Expression subscript, String column) {
        if (subscript instanceof Star) {
            return Optional.of(Trees.alias(new JsonField(child, path + "[*]"), column));
        }
        if (!path.contains("[*]") || !(subscript instanceof Literal step)) {
            return Optional.empty();
        }
        return Optional.of(
                step.value() instanceof UTF8String name
                        ? Trees.alias(new JsonField(child, path + ".`" + name + "`"), name.toString())
                        : Trees.alias(new JsonField(child, path + "[" + step.value() + "]"), column));
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seq(List.of(child));
    }

    @Override
    public DataType dataType() {
        return child.dataType() instanceof VariantType ? child.dataType() : DataTypes.StringType;
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public TypeCheckResult checkInputDataTypes() {
        DataType type = child.dataType();
        return type instanceof StringType
                        || type instanceof BinaryType
                        || type instanceof VariantType
                        || type instanceof NullType
                ? super.checkInputDataTypes()
                : new TypeCheckResult.TypeCheckFailure("a colon reads JSON text or a VARIANT, but this is " + type.sql()
                        + "; the field of a struct follows a dot");
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        if (reader == null) {
            reader = readerOf(new JsonPath(path), child.dataType());
        }
        Object value = child.eval(row);
        return value == null ? null : reader.apply(value);
    }

    private static Function<Object, @Nullable Object> readerOf(JsonPath path, DataType type) {
        if (type instanceof VariantType) {
            Expression get = new VariantGet(
                    new BoundReference(0, type, false),
                    Trees.text(path.forVariant()),
                    type,
                    true,
                    Option.apply(CatalystSettings.timeZone()));
            return value -> get.eval(new GenericInternalRow(new Object[] {value}));
        }
        return value ->
                UTF8String.fromString(path.in(value instanceof UTF8String text ? text.getBytes() : (byte[]) value));
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        return CodegenFallback.super.doGenCode(context, result);
    }

    @Override
    public String sql() {
        return child.sql() + ":" + path.replaceFirst("^\\$\\.?", "");
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new JsonField(children.head(), path);
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return index == 0 ? child : path;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof JsonField;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JsonField field && child.equals(field.child) && path.equals(field.path);
    }

    @Override
    public int hashCode() {
        return Objects.hash(child, path);
    }
}
