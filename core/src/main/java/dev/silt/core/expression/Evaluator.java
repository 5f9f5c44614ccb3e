package dev.silt.core.expression;

import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Gives a Catalyst value for a row. */
interface Evaluator {
    @Nullable
    Object evaluate(InternalRow row);
}
