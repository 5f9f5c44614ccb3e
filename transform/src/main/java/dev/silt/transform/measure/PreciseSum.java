package dev.silt.transform.measure;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Terms;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Sums pairs of doubles, of which none is null, into a {@link Precise} struct. Catalyst needs it to be public. */
@SuppressWarnings("serial") // Each of Catalyst's expressions is serializable, though their class does not say so.
public final class PreciseSum extends DeclarativeAggregate {
    private static final long serialVersionUID = 1;

    private final Expression high;
    private final Expression low;
    private final List<AttributeReference> buffer = newBuffer();
    private final List<AttributeReference> incoming = newBuffer();

    public PreciseSum(Expression high, Expression low) {
        this.high = high;
        this.low = low;
    }

    private static List<AttributeReference> newBuffer() {
        return Stream.of(Precise.TYPE.fieldNames())
                .map(name -> Terms.column(name, DataTypes.DoubleType, false))
                .toList();
    }

    @Override
    public Seq<Expression> initialValues() {
        return Scala.seq(Collections.nCopies(buffer.size(), Precise.ZERO));
    }

    @Override
    public Seq<Expression> updateExpressions() {
        return Scala.seq(
                Precise.of(buffer).plus(new Precise(high, low, Precise.ZERO)).parts());
    }

    @Override
    public Seq<Expression> mergeExpressions() {
        return Scala.seq(Precise.of(buffer).plus(Precise.of(incoming)).parts());
    }

    @Override
    public Expression evaluateExpression() {
        return Precise.of(buffer).struct();
    }

    @Override
    public Seq<AttributeReference> aggBufferAttributes() {
        return Scala.seq(buffer);
    }

    @Override
    public Seq<AttributeReference> inputAggBufferAttributes() {
        return Scala.seq(incoming);
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seq(List.of(high, low));
    }

    @Override
    public DataType dataType() {
        return Precise.TYPE;
    }

    @Override
    public boolean nullable() {
        return false;
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new PreciseSum(children.head(), children.last());
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return index == 0 ? high : low;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof PreciseSum;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PreciseSum sum && high.equals(sum.high) && low.equals(sum.low);
    }

    @Override
    public int hashCode() {
        return Objects.hash(high, low);
    }
}
