package dev.silt.core.expression;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;

/** Values and rows written as SQL. */
final class Sql {
    private Sql() {}

    static SqlExpression constant(String sql) {
        return SqlExpression.compile(sql, new StructType());
    }

    static UnsafeRow row(SqlExpression... constants) {
        return Projection.of(List.of(constants)).apply(InternalRow.empty());
    }
}
