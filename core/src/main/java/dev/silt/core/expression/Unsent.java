package dev.silt.core.expression;

import java.util.BitSet;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;

/**
 * The values that a partial update does not give.
 *
 * @param columns the ordinals of those that are not given, whatever the row holds
 * @param ifNull those in which a null, of the column or of a field, is not given
 */
public record Unsent(BitSet columns, BitSet ifNull) {
    public static final Unsent NONE = new Unsent(new BitSet(0), new BitSet(0));

    /** Whether a condition that the row does not meet could be met once it has those values. */
    boolean excuses(Expression condition, InternalRow row) {
        return (!columns.isEmpty() || !ifNull.isEmpty()) && mayBe(true, condition, row);
    }

    private boolean mayBe(boolean wanted, Expression condition, InternalRow row) {
        if (condition instanceof Not not) {
            return mayBe(!wanted, not.child(), row);
        }
        if (condition instanceof And || condition instanceof Or) {
            Stream<Expression> parts = Scala.list(condition.children()).stream();
            Predicate<Expression> fits = part -> mayBe(wanted, part, row);
            return (condition instanceof And) == wanted ? parts.allMatch(fits) : parts.anyMatch(fits);
        }
        try {
            return isReadBy(condition, row) || Objects.equals(condition.eval(row), wanted);
        } catch (Exception e) { // Scala throws checked exceptions without declaring them.
            return false;
        }
    }

    private boolean isReadBy(Expression value, InternalRow row) {
        Expression root = value;
        while (root instanceof GetStructField field) {
            root = field.child();
        }
        return root instanceof BoundReference column
                ? columns.get(column.ordinal()) || (ifNull.get(column.ordinal()) && value.eval(row) == null)
                : Scala.list(value.children()).stream().anyMatch(child -> isReadBy(child, row));
    }
}
