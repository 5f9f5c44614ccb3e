package dev.silt.transform.steps;

import dev.silt.core.expression.Scala;
import dev.silt.spec.model.Read;
import dev.silt.transform.catalyst.Operators;
import dev.silt.transform.read.Input;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** Stands in a plan for an input or a helper table, whose version each run chooses. Its columns go by position. */
public final class Leaf extends BaseRelation {
    private static final String HELPER = "#";

    private final String key;
    private final StructType schema;

    private Leaf(String key, StructType schema) {
        this.key = key;
        this.schema = schema;
    }

    public static LogicalPlan ofInput(Read read, StructType schema) {
        return relation(Input.keyOf(read), schema, DataTypeUtils.toAttributes(schema));
    }

    static LogicalPlan ofHelper(int step, List<Attribute> columns) {
        return relation(
                keyOfHelper(step),
                DataTypeUtils.fromAttributes(Scala.seq(columns)),
                Scala.seq(columns.stream().map(AttributeReference.class::cast).toList()));
    }

    public static String keyOfHelper(int step) {
        return HELPER + step;
    }

    public static boolean isHelper(String key) {
        return key.startsWith(HELPER);
    }

    /** That of the table which the operator stands for, as a cursor names it. */
    public static Optional<String> keyOf(LogicalPlan node) {
        return node instanceof LogicalRelation table && table.relation() instanceof Leaf leaf
                ? Optional.of(leaf.key)
                : Optional.empty();
    }

    /** One for each mention. */
    public static List<String> keysIn(LogicalPlan plan) {
        return Operators.nodesWithSubqueries(plan)
                .flatMap(node -> keyOf(node).stream())
                .toList();
    }

    private static LogicalPlan relation(String key, StructType schema, Seq<AttributeReference> columns) {
        return new LogicalRelation(new Leaf(key, schema), columns, Option.empty(), false, Option.empty());
    }

    @Override
    public StructType schema() {
        return schema;
    }

    /** Far too large to broadcast, so that no table's size shapes the steps. */
    @Override
    public long sizeInBytes() {
        return Long.MAX_VALUE;
    }

    @Override
    public SQLContext sqlContext() {
        throw new UnsupportedOperationException("A leaf is replaced before its plan runs");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Leaf leaf && key.equals(leaf.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @Override
    public String toString() {
        return key;
    }
}
