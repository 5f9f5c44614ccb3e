package dev.silt.core.expression;

import dev.silt.core.error.UserError;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.NullType;

/** A boolean expression as a test of rows, in which null counts as false. It serves one thread. */
public final class Condition {
    private final SqlExpression expression;

    private Condition(SqlExpression expression) {
        this.expression = expression;
    }

    public static Condition of(SqlExpression expression) {
        // A column that has only ever been null has no type yet, and may well turn out to be boolean.
        if (!(expression.type() instanceof BooleanType || expression.type() instanceof NullType)) {
            throw new UserError(
                    "The condition " + SparkMessages.quote(expression.toString()) + " is of type "
                            + expression.type().sql() + ", not BOOLEAN",
                    "Compare it with a value.");
        }
        return new Condition(expression);
    }

    public boolean test(InternalRow row) {
        return Boolean.TRUE.equals(expression.evaluate(row));
    }
}
