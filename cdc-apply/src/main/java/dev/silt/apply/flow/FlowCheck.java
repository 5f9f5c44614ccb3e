package dev.silt.apply.flow;

import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Evolution;
import dev.silt.core.change.RowShape;
import dev.silt.core.error.UserError;
import dev.silt.core.expression.SqlExpression;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Location;
import dev.silt.spec.model.Problem;
import dev.silt.spec.model.Table;
import dev.silt.table.log.TableProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds the mistakes in a table's flows that show without reading a message. */
public final class FlowCheck {
    private FlowCheck() {}

    public static List<Problem> check(Table table) {
        List<Problem> problems = new ArrayList<>();
        Evolution evolution = new Evolution(table, Definition.blank(table), new StructType());
        for (ApplyChanges flow : table.flows()) {
            StructType declared = flow.source().schema();
            List<Problem> found = declared == null
                    ? syntax(flow)
                    : new FlowPlan(table, flow, new RowShape(declared, List.of()), evolution.current()).problems();
            problems.addAll(found);
            if (found.isEmpty()) {
                attempt(flow.locations().block(), problems, () -> FlowSink.admitDeclared(table, flow, evolution));
            }
        }
        attempt(table.locations().of("properties"), problems, () -> TableProperties.check(table.properties()));
        return problems;
    }

    private static void attempt(Location location, List<Problem> problems, Runnable check) {
        try {
            check.run();
        } catch (UserError mistake) {
            problems.add(new Problem(location, String.valueOf(mistake.getMessage())));
        }
    }

    private static List<Problem> syntax(ApplyChanges flow) {
        Mistakes mistakes = new Mistakes(flow.locations());
        BiConsumer<String, @Nullable String> check = (key, sql) ->
                mistakes.attempt(key, () -> Optional.ofNullable(sql).ifPresent(SqlExpression::checkSyntax));
        flow.select().values().forEach(sql -> check.accept("select", sql));
        flow.sequenceBy().forEach(sql -> check.accept("sequence_by", sql));
        check.accept("delete_when", flow.deleteWhen());
        check.accept("truncate_when", flow.truncateWhen());
        check.accept("where", flow.where());
        return mistakes.found();
    }
}
