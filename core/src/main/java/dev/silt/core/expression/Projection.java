package dev.silt.core.expression;

import dev.silt.core.schema.FieldNames;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Builds a row from expressions, in which the same values always give the same bytes. It generates no code, since
 * loading the generator costs more than it would save. It serves one thread.
 */
public final class Projection {
    private final SqlExpression[] expressions;
    private final int[] ordinals;
    private final ValueEncoder[] encoders;
    private final UnsafeRowWriter writer;
    private final GenericInternalRow computed = new GenericInternalRow(1);

    private Projection(List<SqlExpression> columns) {
        expressions = columns.toArray(new SqlExpression[0]);
        ordinals = new int[expressions.length];
        encoders = new ValueEncoder[expressions.length];
        writer = new UnsafeRowWriter(expressions.length, 64);
        for (int i = 0; i < expressions.length; i++) {
            ordinals[i] = expressions[i].ordinal();
            encoders[i] = new ValueEncoder(expressions[i].type(), writer);
        }
    }

    public static Projection of(List<SqlExpression> columns) {
        return new Projection(columns);
    }

    /** Takes columns by name, converts them without loss, and gives null for those that {@code from} lacks. */
    public static Projection converting(StructType from, StructType to) {
        List<SqlExpression> columns = new ArrayList<>();
        for (StructField field : to.fields()) {
            int ordinal = FieldNames.indexOf(from, field.name());
            columns.add(
                    ordinal < 0
                            ? SqlExpression.nullOf(field.dataType())
                            : SqlExpression.column(from, ordinal).convertTo(field.dataType()));
        }
        return of(columns);
    }

    /** The result is overwritten by the next call. */
    public UnsafeRow apply(InternalRow row) {
        writer.reset();
        writer.zeroOutNullBytes();
        for (int i = 0; i < encoders.length; i++) {
            if (ordinals[i] >= 0) {
                encoders[i].write(row, ordinals[i], i);
            } else {
                computed.update(0, expressions[i].evaluate(row));
                encoders[i].write(computed, 0, i);
            }
        }
        return writer.getRow();
    }
}
