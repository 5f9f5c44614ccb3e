package dev.silt.transform.catalyst;

import dev.silt.core.expression.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Builds and searches Catalyst's resolved expressions. */
public final class Terms {
    public static final Expression TRUE = new Literal(true, DataTypes.BooleanType);
    public static final Expression FALSE = new Literal(false, DataTypes.BooleanType);

    private Terms() {}

    public static Expression number(long value) {
        return new Literal(value, DataTypes.LongType);
    }

    public static Expression real(double value) {
        return new Literal(value, DataTypes.DoubleType);
    }

    public static Expression text(String value) {
        return new Literal(UTF8String.fromString(value), DataTypes.StringType);
    }

    public static Expression nothing(DataType type) {
        return new Literal(null, type);
    }

    /** Between numbers, so it needs no time zone. */
    public static Expression cast(Expression value, DataType type) {
        return value.dataType().equals(type) ? value : new Cast(value, type, Option.apply("UTC"));
    }

    /** Null where the condition does not hold, and then the value is not evaluated. */
    public static Expression onlyIf(Expression condition, Expression value) {
        return new If(condition, value, nothing(value.dataType()));
    }

    public static Expression orElse(Expression value, Expression fallback) {
        return new Coalesce(Scala.seq(List.of(value, fallback)));
    }

    public static Expression holds(Expression condition) {
        return orElse(condition, FALSE);
    }

    public static Expression all(Stream<? extends Expression> conditions) {
        return conditions.map(Expression.class::cast).reduce(And::new).orElse(TRUE);
    }

    public static Expression any(Stream<? extends Expression> conditions) {
        return conditions.map(Expression.class::cast).reduce(Or::new).orElse(FALSE);
    }

    public static Stream<Expression> conjuncts(Expression condition) {
        return condition instanceof And both
                ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
                : Stream.of(condition);
    }

    /** A column that no plan has yet. */
    public static Alias named(Expression value, String name) {
        return alias(value, name, NamedExpression.newExprId(), Metadata.empty());
    }

    /** Gives the value to whatever refers to the column. */
    public static Alias as(Expression value, Attribute column) {
        return alias(value, column.name(), column.exprId(), column.metadata());
    }

    public static Alias renamed(Expression value, Attribute model) {
        return alias(value, model.name(), NamedExpression.newExprId(), model.metadata());
    }

    public static AttributeReference column(String name, DataType type, boolean nullable) {
        return new AttributeReference(
                name, type, nullable, Metadata.empty(), NamedExpression.newExprId(), Scala.seq(List.of()));
    }

    public static List<Attribute> columnsOf(List<? extends NamedExpression> values) {
        return values.stream().map(NamedExpression::toAttribute).toList();
    }

    public static Stream<Expression> nodes(Expression root) {
        return Scala.stream(root.map(node -> node));
    }

    /** Replaces the outermost nodes for which {@code change} gives another. */
    public static Expression replace(Expression root, Function<Expression, Optional<? extends Expression>> change) {
        Optional<? extends Expression> changed = change.apply(root);
        return changed.isPresent() ? changed.get() : root.mapChildren(child -> replace(child, change));
    }

    /** The expression over other columns, which stand at the same places. */
    public static Expression rebind(Expression root, List<? extends Attribute> from, List<? extends Expression> to) {
        return replace(
                root,
                node -> IntStream.range(0, from.size())
                        .filter(index -> node instanceof Attribute column
                                && column.exprId().equals(from.get(index).exprId()))
                        .mapToObj(to::get)
                        .findFirst());
    }

    private static Alias alias(Expression value, String name, ExprId id, Metadata metadata) {
        return new Alias(value, name, id, Scala.seq(List.of()), Option.apply(metadata), Scala.seq(List.of()));
    }
}
