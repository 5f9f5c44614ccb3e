package dev.silt.transform.measure;

import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Terms;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Expressions for a {@link DoubleDouble}.
 *
 * @param loss a bound on how far the two parts are from the true value
 */
record Precise(Expression high, Expression low, Expression loss) {
    static final StructType TYPE = StructType.fromDDL("high DOUBLE, low DOUBLE, loss DOUBLE");
    static final Expression ZERO = Terms.real(0);

    static Precise of(List<? extends Expression> parts) {
        return new Precise(parts.get(0), parts.get(1), parts.get(2));
    }

    static Precise in(Expression struct) {
        return of(IntStream.range(0, TYPE.length())
                .mapToObj(field -> new GetStructField(struct, field, Option.empty()))
                .toList());
    }

    List<Expression> parts() {
        return List.of(high, low, loss);
    }

    Precise plus(Precise other) {
        Function<String, Expression> part =
                method -> DoubleDouble.call(method, DataTypes.DoubleType, high, low, other.high, other.low);
        return new Precise(
                part.apply("sumHigh"), part.apply("sumLow"), new Add(new Add(loss, other.loss), part.apply("sumLoss")));
    }

    Expression struct() {
        return new CreateNamedStruct(Scala.seq(IntStream.range(0, TYPE.length())
                .boxed()
                .flatMap(field -> Stream.of(Terms.text(TYPE.apply(field).name()), parts().get(field)))
                .toList()));
    }
}
