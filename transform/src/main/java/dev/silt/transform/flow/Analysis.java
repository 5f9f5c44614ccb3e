package dev.silt.transform.flow;

import dev.silt.core.expression.Plans;
import dev.silt.core.expression.Scala;
import dev.silt.core.expression.StreamRules;
import dev.silt.spec.model.Query;
import dev.silt.transform.catalyst.Operators;
import dev.silt.transform.read.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/**
 * What a query is over the columns that its inputs have. It needs no session.
 *
 * @param state the operators that remember rows between batches, and the streams in their order; empty if there are none
 */
record Analysis(List<StructType> inputs, StructType schema, String state) {
    static Analysis of(Query query, List<Input> inputs) {
        List<String> streams = new ArrayList<>();
        LogicalPlan analyzed = Plans.analyze(query.plan(read -> {
            Input input = Input.of(read, inputs);
            if (input.isStream()) {
                streams.add(input.key());
            }
            return Plans.relation(input.schema(), input.isStream());
        }));
        StreamRules.check(analyzed);
        LogicalPlan plan = StreamRules.deduplicating(analyzed);
        String operators = Operators.nodes(plan)
                .filter(LogicalPlan::isStreaming)
                .flatMap(node -> stateOf(node).stream())
                .collect(Collectors.joining(", "));
        return new Analysis(
                schemasOf(inputs),
                plan.schema(),
                operators.isEmpty() ? "" : operators + " over " + String.join(", ", streams));
    }

    static List<StructType> schemasOf(List<Input> inputs) {
        return inputs.stream().map(Input::schema).toList();
    }

    private static Optional<String> stateOf(LogicalPlan node) {
        if (node instanceof Aggregate aggregate) {
            String calls = Operators.terms(aggregate)
                    .filter(AggregateExpression.class::isInstance)
                    .map(call -> ((AggregateExpression) call).aggregateFunction())
                    .map(call -> call.prettyName() + columnsOf(Scala.stream(call.children())) + " ")
                    .collect(Collectors.joining());
            return Optional.of(calls + "grouped by " + columnsOf(Scala.stream(aggregate.groupingExpressions())));
        }
        if (node instanceof Join join
                && join.left().isStreaming()
                && join.right().isStreaming()) {
            return Optional.of(join.joinType().sql().toLowerCase(Locale.ROOT) + " join");
        }
        if (node instanceof Deduplicate distinct) {
            return Optional.of("distinct " + columnsOf(Scala.stream(distinct.keys())));
        }
        return node instanceof GlobalLimit ? Optional.of("limit") : Optional.empty();
    }

    private static String columnsOf(Stream<? extends Expression> expressions) {
        return expressions
                .flatMap(expression -> Scala.stream(expression.references().toSeq()))
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
