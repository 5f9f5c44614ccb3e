package dev.silt.apply.flow;

import dev.silt.apply.layout.Evolution;
import dev.silt.apply.layout.Layout;
import dev.silt.core.change.RowShape;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Problem;
import dev.silt.spec.model.Table;
import java.util.IdentityHashMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compiles a flow for each shape of its source, makes room for its columns in the table, and keeps what is bound to both
 * for as long as neither changes.
 */
final class Bindings<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Bindings.class);
    private static final int MOST_CACHED_SHAPES = 64;

    private final Table table;
    private final ApplyChanges flow;
    private final Evolution evolution;
    private final BiFunction<FlowPlan, Layout, T> binder;
    private final IdentityHashMap<RowShape, FlowPlan> plans = new IdentityHashMap<>();
    private @Nullable Bound<T> last;

    private record Bound<T>(RowShape shape, Layout layout, T value) {}

    Bindings(Table table, ApplyChanges flow, Evolution evolution, BiFunction<FlowPlan, Layout, T> binder) {
        this.table = table;
        this.flow = flow;
        this.evolution = evolution;
        this.binder = binder;
    }

    static FlowPlan plan(Table table, ApplyChanges flow, RowShape shape, Evolution evolution) {
        FlowPlan plan = new FlowPlan(table, flow, shape, evolution.current());
        if (!plan.problems().isEmpty()) {
            throw new UserError(
                    plan.problems().stream().map(Problem::toString).collect(Collectors.joining("\n")),
                    flow.source().schema() == null
                            ? "If later messages have the column, declare the source's `schema`."
                            : "Correct the pipeline file.");
        }
        return plan;
    }

    @SuppressWarnings("ReferenceEquality") // A source keeps one shape object for as long as its columns stay the same.
    T of(RowShape shape) {
        Bound<T> bound = last;
        return bound != null && shape == bound.shape && bound.layout == evolution.current() ? bound.value : bind(shape);
    }

    private T bind(RowShape shape) {
        if (flow.mode() == ApplyChanges.Mode.SEED) {
            Seeds.requireReady(table, flow, shape, evolution.current());
        }
        if (plans.size() > MOST_CACHED_SHAPES) {
            plans.clear();
        }
        FlowPlan plan = plans.computeIfAbsent(shape, unplanned -> plan(table, flow, shape, evolution));
        plan.whyUnusable().ifPresent(reason -> {
            throw new Unusable(reason);
        });
        if (last == null
                && flow.mode() != ApplyChanges.Mode.SEED
                && !plan.unseenNames().isEmpty()) {
            LOG.warn("Flow {} names {}, which its source has not shown so far", flow.name(), plan.unseenNames());
        }
        Layout layout = evolution.admit(plan.offer());
        T value = binder.apply(plan, layout);
        last = new Bound<>(shape, layout, value);
        return value;
    }
}
