package dev.silt.transform.delta;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Operators;
import dev.silt.transform.catalyst.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/** The changes of one join, either side of which may have changed. */
final class JoinDelta {
    private final Deltas deltas;
    private final Timeline timeline;
    private final Join join;
    private final Option<Expression> condition;
    private final List<Expression> leftKeys;
    private final List<Expression> rightKeys;

    JoinDelta(Deltas deltas, Join join) {
        this.deltas = deltas;
        this.timeline = deltas.timeline;
        this.join = join;
        Join bound = (Join) timeline.now().bind(join);
        this.condition = bound.condition();
        var keys = ExtractEquiJoinKeys.unapply(bound);
        this.leftKeys =
                keys.isEmpty() ? List.of() : Scala.stream(keys.get()._2()).toList();
        this.rightKeys =
                keys.isEmpty() ? List.of() : Scala.stream(keys.get()._3()).toList();
    }

    Optional<Delta> derive() {
        if (join.joinType().equals(Operators.RIGHT)) {
            return deltas.of(Operators.project(swapped(Operators.LEFT), Operators.columns(join)));
        }
        if (join.joinType().equals(Operators.FULL)) {
            return deltas.of(asLeftAndAntiJoin());
        }
        Optional<Settled> left = deltas.settled(join.left());
        Optional<Settled> right = deltas.settled(join.right());
        right.ifPresent(changes -> requireAffordable(changes, join.right(), join.left()));
        if (join.joinType() instanceof InnerLike) {
            left.ifPresent(changes -> requireAffordable(changes, join.left(), join.right()));
            return ofInner(left, right);
        }
        return ofLeftward(left, right);
    }

    /** The left changes meet the old right rows, and the right changes the new left rows. */
    private Optional<Delta> ofInner(Optional<Settled> left, Optional<Settled> right) {
        List<Delta> parts = new ArrayList<>();
        left.ifPresent(changes -> parts.add(
                meet(changes, right.isPresent() ? timeline.past(join.right()) : timeline.present(join.right()))));
        right.ifPresent(changes -> {
            Delta delta = changes.delta();
            LogicalPlan others = narrowed(timeline.present(join.left()), leftKeys, changes, rightKeys);
            parts.add(delta.through(joined(others, delta.plan()), Operators.columns(join)));
        });
        Optional<Delta> sum = Delta.sum(parts);
        // A new left row never stood beside an old right one, so no expression above may see that pair.
        return parts.size() == 2 && !sum.orElseThrow().onlyAdds()
                ? sum.flatMap(deltas.settler::settle).map(Settled::delta)
                : sum;
    }

    /**
     * In a left, semi or anti join each left row has its own results. Those of the present rows that a right change touches
     * are taken back as they were, and given as they are.
     */
    private Optional<Delta> ofLeftward(Optional<Settled> left, Optional<Settled> right) {
        Optional<Settled> touched = right.flatMap(changes -> deltas.settler.keep(touchedBy(changes)));
        List<Delta> earlier = new ArrayList<>();
        left.ifPresent(changes -> earlier.add(changes.delta()));
        touched.ifPresent(rows -> earlier.add(Delta.removing(rows.delta().rows())));
        Optional<Settled> againstPast =
                touched.isEmpty() ? left : Delta.sum(earlier).flatMap(deltas.settler::settle);

        List<Delta> parts = new ArrayList<>();
        againstPast.ifPresent(changes -> parts.add(
                meet(changes, right.isPresent() ? timeline.past(join.right()) : timeline.present(join.right()))));
        touched.ifPresent(rows -> parts.add(meet(rows, timeline.present(join.right()))));
        return Delta.sum(parts);
    }

    private LogicalPlan touchedBy(Settled rightChanges) {
        LogicalPlan rows = timeline.present(join.left());
        LogicalPlan changes = rightChanges.delta().plan();
        // NOT IN, whose condition as it stands would compare every row with every change.
        if (condition.isDefined()
                && condition.get() instanceof Or either
                && either.left() instanceof EqualTo equal
                && either.right() instanceof IsNull unknown
                && unknown.child().semanticEquals(equal)
                && equal.left().references().subsetOf(rows.outputSet())
                && equal.right().references().subsetOf(changes.outputSet())) {
            return rightChanges.mayBeNull(equal.right())
                    ? rows
                    : Operators.union(List.of(
                            Operators.join(rows, changes, Operators.SEMI, equal),
                            new Filter(new IsNull(equal.left()), rows)));
        }
        return Operators.join(
                new Narrowing(rightChanges, rightKeys, false).roughly(rows, leftKeys),
                changes,
                Operators.SEMI,
                condition);
    }

    private Delta meet(Settled leftChanges, LogicalPlan rightRows) {
        Delta delta = leftChanges.delta();
        return delta.through(
                joined(delta.plan(), narrowed(rightRows, rightKeys, leftChanges, leftKeys)), Operators.columns(join));
    }

    /** Spark broadcasts changes into an inner join by itself. Elsewhere it would shuffle all rows of the other side. */
    private LogicalPlan narrowed(
            LogicalPlan rows, List<Expression> keys, Settled changes, List<Expression> keysOfChanges) {
        Narrowing narrowing = new Narrowing(changes, keysOfChanges, false);
        return join.joinType() instanceof InnerLike && Operators.nodes(rows).noneMatch(Join.class::isInstance)
                ? narrowing.roughly(rows, keys)
                : narrowing.exactly(rows, keys);
    }

    private LogicalPlan joined(LogicalPlan left, LogicalPlan right) {
        return Operators.join(left, right, join.joinType(), condition);
    }

    private LogicalPlan swapped(JoinType type) {
        return Operators.join(join.right(), join.left(), type, condition);
    }

    private LogicalPlan asLeftAndAntiJoin() {
        List<Alias> absent = Scala.stream(join.left().output())
                .map(column -> Terms.renamed(Terms.nothing(column.dataType()), column))
                .toList();
        return Operators.as(
                Operators.union(List.of(
                        Operators.join(join.left(), join.right(), Operators.LEFT, condition),
                        Operators.project(swapped(Operators.ANTI), absent, Operators.columns(join.right())))),
                Operators.columns(join));
    }

    /** A change of the smaller side meets as many rows as the other side is larger. */
    private void requireAffordable(Settled changes, LogicalPlan side, LogicalPlan other) {
        double own = Math.max(1, timeline.sizes(side).max().orElse(0));
        deltas.budget.spread(
                (long) (changes.size() * (timeline.sizes(other).max().orElse(0) / own)));
    }
}
