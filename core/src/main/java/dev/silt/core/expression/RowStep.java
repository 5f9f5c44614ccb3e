package dev.silt.core.expression;

import dev.silt.core.error.UserError;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One operator of a {@link RowQuery}. */
sealed interface RowStep {
    /** Null if the row is filtered out. */
    @Nullable
    InternalRow apply(InternalRow row);

    /** Turns the columns that are needed of its output into those that are needed of its input. */
    void traceBack(BitSet needed);

    default void generateNow() {}

    static RowStep of(LogicalPlan operator) {
        if (!(operator instanceof Project || operator instanceof Filter)) {
            throw new UserError(
                    "The query needs Spark for its " + operator.nodeName(), "Only compute columns and filter rows.");
        }
        List<Expression> bound = Scala.list(operator.expressions()).stream()
                .map(value -> Binding.bind(value, operator.children().head()))
                .toList();
        if (operator instanceof Filter) {
            return new Where(new Computation(bound), Binding.references(bound));
        }
        return bound.stream().allMatch(BoundReference.class::isInstance)
                ? new Pick(bound)
                : new Compute(new Computation(bound), Binding.references(bound));
    }

    /** Passes the rows that meet a condition. */
    record Where(Computation condition, BitSet reads) implements RowStep {
        @Override
        public @Nullable InternalRow apply(InternalRow row) {
            UnsafeRow result = condition.apply(row);
            return !result.isNullAt(0) && result.getBoolean(0) ? row : null;
        }

        @Override
        public void traceBack(BitSet needed) {
            needed.or(reads);
        }

        @Override
        public void generateNow() {
            condition.generateNow();
        }
    }

    /** Computes new columns. */
    record Compute(Computation columns, BitSet reads) implements RowStep {
        @Override
        public InternalRow apply(InternalRow row) {
            return columns.apply(row);
        }

        @Override
        public void traceBack(BitSet needed) {
            needed.clear();
            needed.or(reads);
        }

        @Override
        public void generateNow() {
            columns.generateNow();
        }
    }

    /** Chooses columns, and copies no value. */
    final class Pick implements RowStep {
        private final int[] ordinals;
        private final DataType[] types;
        private final @Nullable Object[] values;
        private final InternalRow result;

        Pick(List<Expression> columns) {
            ordinals = columns.stream()
                    .mapToInt(column -> ((BoundReference) column).ordinal())
                    .toArray();
            types = columns.stream().map(Expression::dataType).toArray(DataType[]::new);
            values = new Object[ordinals.length];
            result = new GenericInternalRow(values);
        }

        @Override
        public InternalRow apply(InternalRow row) {
            for (int i = 0; i < ordinals.length; i++) {
                values[i] = row.isNullAt(ordinals[i]) ? null : row.get(ordinals[i], types[i]);
            }
            return result;
        }

        @Override
        public void traceBack(BitSet needed) {
            needed.clear();
            Arrays.stream(ordinals).forEach(needed::set);
        }
    }
}
