package dev.silt.core.expression;

import java.time.Instant;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestampLike;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.LocalTimestamp;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;

/** The time of the row in hand, so that all its mentions of the clock agree. Generated code needs it to be public. */
public final class RowClock {
    private boolean used;
    private long micros;

    RowClock() {}

    public long micros() {
        return micros;
    }

    void tick() {
        if (used) {
            micros = DateTimeUtils.instantToMicros(Instant.now());
        }
    }

    Expression replace(Expression node) {
        if (!(node instanceof CurrentTimestampLike || node instanceof CurrentDate || node instanceof LocalTimestamp)) {
            return node;
        }
        used = true;
        Expression clock = new Literal(this, new ObjectType(RowClock.class));
        // Not deterministic, or it would be folded.
        Expression now = new Invoke(
                clock,
                "micros",
                DataTypes.TimestampType,
                Scala.seq(List.of()),
                Scala.seq(List.of()),
                false,
                false,
                false);
        return Trees.cast(now, node.dataType());
    }
}
