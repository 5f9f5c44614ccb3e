package dev.silt.apply.flow;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.codec.ByteWriter;
import dev.silt.apply.codec.OrderedCodec;
import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Evolution;
import dev.silt.core.change.Change;
import dev.silt.core.change.LogPosition;
import dev.silt.core.expression.Projection;
import dev.silt.core.expression.SqlExpression;
import dev.silt.core.schema.Widening;
import dev.silt.scd.Origins;
import dev.silt.scd.Sequence;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Gives each change its sequence: from {@code sequence_by}, or else from its place in the source's log. */
final class Sequencer {
    private final List<SqlExpression> parts;
    private final List<String> names;
    private final boolean labelled;
    private final boolean bySnapshot;
    private final ByteWriter out = new ByteWriter();
    private final Projection projection;
    private final List<OrderedCodec> codecs;

    /**
     * @param labelled whether versions will show the sequence
     * @param bySnapshot whether it is the number of the change's snapshot
     */
    Sequencer(List<SqlExpression> parts, StructType input, boolean labelled, boolean bySnapshot) {
        this.bySnapshot = bySnapshot;
        this.parts = parts;
        this.labelled = labelled;
        this.projection = Projection.of(parts);
        this.codecs = parts.stream().map(part -> new OrderedCodec(part.type())).toList();
        this.names = IntStream.range(0, parts.size())
                .mapToObj(i -> parts.get(i).ordinal() < 0
                        ? "col" + (i + 1)
                        : input.fields()[parts.get(i).ordinal()].name())
                .toList();
    }

    String typeName() {
        if (bySnapshot) {
            return Definition.SNAPSHOTS;
        }
        return parts.isEmpty()
                ? Definition.LOG_ORDER
                : parts.stream().map(part -> part.type().catalogString()).collect(Collectors.joining(", "));
    }

    DataType labelType() {
        if (bySnapshot) {
            return DataTypes.LongType;
        }
        if (parts.size() <= 1) {
            return parts.isEmpty() ? DataTypes.TimestampType : storable(parts.get(0));
        }
        return new StructType(IntStream.range(0, parts.size())
                .mapToObj(i -> DataTypes.createStructField(names.get(i), storable(parts.get(i)), true))
                .toArray(StructField[]::new));
    }

    private static DataType storable(SqlExpression part) {
        return Widening.storable(part.type()).orElseThrow();
    }

    NumbersAsText numbersAsText(Evolution evolution) {
        return new NumbersAsText(parts, evolution);
    }

    Sequence of(Change change, InternalRow selected, NumbersAsText numbers) {
        if (bySnapshot) {
            return ofSnapshot(requireNonNull(change.position()), out);
        }
        if (parts.isEmpty()) {
            Sequence sequence = inLog(change.position(), change.commitMicros(), labelled, out);
            return sequence.isByArrival() ? sequence.withFine(originOf(change)) : sequence;
        }
        InternalRow values = projection.apply(selected);
        out.reset();
        for (int i = 0; i < parts.size(); i++) {
            if (values.isNullAt(i)) {
                throw new Unusable("its sequence `" + parts.get(i) + "` is null");
            }
            if (parts.size() == 1) {
                codecs.get(i).write(values, i, out);
            } else {
                codecs.get(i).writeNullable(values, i, out);
            }
        }
        numbers.check(values);
        return Sequence.of(out.toArray());
    }

    static Sequence ofSnapshot(LogPosition position, ByteWriter out) {
        return Sequence.of(out.reset().putOrdered(position.major()).toArray());
    }

    private static long originOf(Change change) {
        return Origins.of(
                TimeUnit.MICROSECONDS.toMillis(change.commitMicros()),
                change.record().topic(),
                change.record().partition());
    }

    static Sequence inLog(@Nullable LogPosition position, long commitMicros, boolean labelled, ByteWriter out) {
        byte[] label = labelled ? out.reset().putOrdered(commitMicros).toArray() : Sequence.LOWEST.label();
        if (position == null) {
            return Sequence.byArrival(label);
        }
        byte[] order = out.reset()
                .putOrdered(position.epoch())
                .putOrdered(position.major())
                .putOrdered(position.minor())
                .toArray();
        return new Sequence(order, 0, position.fine(), labelled ? position.transaction() : 0, labelled ? label : order);
    }
}
