package dev.silt.transform.flow;

import dev.silt.core.batch.EditRefused;
import dev.silt.core.expression.Scala;
import dev.silt.table.log.Fenced;
import dev.silt.transform.catalyst.Operators;
import dev.silt.transform.delta.Budget;
import dev.silt.transform.delta.Delta;
import dev.silt.transform.delta.Settled;
import dev.silt.transform.delta.Settler;
import dev.silt.transform.delta.StepDelta;
import dev.silt.transform.delta.Timeline;
import dev.silt.transform.delta.TooCostly;
import dev.silt.transform.read.ChangesLost;
import dev.silt.transform.read.Difference;
import dev.silt.transform.session.Jobs;
import dev.silt.transform.steps.Leaf;
import dev.silt.transform.steps.Step;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the table of one step up to date, in one commit.
 *
 * @param names the columns as the table has them
 */
record StepRefresh(Jobs jobs, Step step, List<Attribute> names, ViewOutput output, Bookmark next, Timeline timeline) {
    private static final Logger LOG = LoggerFactory.getLogger(StepRefresh.class);

    /** Rewriting a small result would show all its rows as changed to its readers, and save next to nothing. */
    private static final long ALLOWANCE_OVER_HELPERS = 50_000;

    void inFull() {
        output.write(dataset(timeline.present(step.plan())), next);
    }

    /** Moves the cursor alone. */
    void keepRows() {
        try {
            output.edit(schema(), next, edit -> {});
        } catch (EditRefused otherColumns) {
            inFull();
        }
    }

    /**
     * Follows the changes, or else computes in full.
     *
     * @param weighs whether the cost may decide that
     * @param stored gives the rows that the table has
     */
    Outcome fromChanges(boolean weighs, Supplier<LogicalPlan> stored) {
        if (step instanceof Step.Whole) {
            inFull();
            return new Outcome(Technique.MERGE, 0, "computed from stored aggregates");
        }
        long read = timeline.sizes(step.plan()).sum();
        Outcome full;
        try {
            return follow(weighs ? budget(read) : Budget.UNLIMITED, stored, read);
        } catch (TooCostly why) {
            full = new Outcome(Technique.FULL, read, "computed in full, since " + why.getMessage());
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            jobs.requireRunning();
            if (ExceptionUtils.getThrowableList(failure).stream().anyMatch(StepRefresh::concernsAnyTechnique)) {
                throw failure;
            }
            LOG.debug("An incremental refresh failed", failure);
            full = Outcome.forced(explain(failure));
        }
        inFull();
        return full;
    }

    /** A row that has come and gone again may fail an expression, so a second attempt leaves such rows out. */
    private Outcome follow(Budget budget, Supplier<LogicalPlan> stored, long read) {
        for (boolean settlesLeaves = false; ; settlesLeaves = true) {
            try (Settler settler = new Settler(jobs)) {
                return attempt(settler, budget, stored, read, settlesLeaves);
            } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
                if (settlesLeaves || !(failure instanceof SparkThrowable) || onlyAdd(differences())) {
                    throw failure;
                }
                jobs.requireRunning();
            }
        }
    }

    private List<Difference> differences() {
        return Leaf.keysIn(step.plan()).stream()
                .map(timeline.differences()::get)
                .filter(Objects::nonNull)
                .toList();
    }

    private Outcome attempt(
            Settler settler, Budget budget, Supplier<LogicalPlan> stored, long read, boolean settlesLeaves) {
        List<Difference> differences = differences();
        if (!(step instanceof Step.Rows && differences.stream().allMatch(Difference::onlyAdds))) {
            budget.follow(differences.stream().mapToLong(Difference::rows).sum());
        }
        Optional<StepDelta> found = StepDelta.of(step, stored, timeline, settler, budget, settlesLeaves);
        long recomputed = found.map(StepDelta::recomputed).orElse(0L);
        Optional<Delta> delta = found.map(StepDelta::delta);
        Optional<Settled> settled = delta.filter(some -> !some.onlyAdds()).flatMap(settler::settle);
        long removed = settled.map(Settled::removed).orElse(0L);
        long before = output.sink().rows();
        Optional<Delta> appended =
                removed > 0 ? Optional.empty() : settled.map(Settled::delta).or(() -> delta.filter(Delta::onlyAdds));
        if (appended.isPresent()) {
            output.append(dataset(appended.get().rows()), next);
        } else {
            budget.edit(settled.map(Settled::size).orElse(0L));
            output.edit(schema(), next, edit -> settled.ifPresent(rows -> rows.applyTo(edit)));
        }
        long added = settled.map(Settled::added).orElse(output.sink().rows() - before);
        String account = String.format(Locale.ROOT, "%,d added, %,d removed", added, removed);
        if (recomputed > 0) {
            return new Outcome(
                    Technique.PARTITION,
                    read,
                    account + String.format(Locale.ROOT, ", %,d groups or partitions computed again", recomputed));
        }
        boolean appends = step instanceof Step.Rows && removed == 0 && (appended.isPresent() || onlyAdd(differences));
        return new Outcome(appends ? Technique.APPEND : Technique.MERGE, read, account);
    }

    private static boolean onlyAdd(List<Difference> differences) {
        return !differences.isEmpty() && differences.stream().allMatch(Difference::onlyAdds);
    }

    private Budget budget(long read) {
        boolean overHelpers = Leaf.keysIn(step.plan()).stream().allMatch(Leaf::isHelper);
        return new Budget(read, output.sink().rows(), overHelpers ? ALLOWANCE_OVER_HELPERS : 0);
    }

    private StructType schema() {
        return DataTypeUtils.fromAttributes(Scala.seq(names));
    }

    private Dataset<Row> dataset(LogicalPlan rows) {
        return jobs.resolved(Operators.as(rows, names));
    }

    private static boolean concernsAnyTechnique(Throwable cause) {
        return cause instanceof ConcurrentModificationException
                || cause instanceof Fenced
                || (cause instanceof IOException
                        && !(cause instanceof FileNotFoundException || cause instanceof NoSuchFileException));
    }

    /** Spark's messages may show the values of a row. */
    private static String explain(Exception failure) {
        if (failure instanceof EditRefused || failure instanceof ChangesLost) {
            return String.valueOf(failure.getMessage());
        }
        Throwable cause = ExceptionUtils.getRootCause(failure);
        return "The incremental refresh failed with "
                + (cause instanceof SparkThrowable spark && spark.getCondition() != null
                        ? spark.getCondition()
                        : cause.getClass().getSimpleName());
    }
}
