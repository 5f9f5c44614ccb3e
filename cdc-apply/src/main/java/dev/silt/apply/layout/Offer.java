package dev.silt.apply.layout;

import dev.silt.core.change.RowShape;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.ColumnChoice;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What a flow would put into its table.
 *
 * @param columns as the flow computes them, so some may have the null type
 * @param named the columns that the pipeline file asks for by name, which never count as new
 * @param sequenceType in words that are equal for sequences that compare alike; null for a seed, which suits any
 */
public record Offer(
        ApplyChanges flow,
        RowShape source,
        StructType columns,
        ColumnChoice named,
        List<String> keys,
        @Nullable String sequenceType,
        DataType labelType) {}
