package dev.silt.core.expression;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Seq;

/**
 * Computes some expressions of a row. It starts in Catalyst's interpreter, since loading the code generator takes a
 * second, and changes to one generated class once enough rows have come. It serves one thread.
 */
final class Computation {
    static final int ROWS_BEFORE_CODE = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(Computation.class);

    private final Seq<Expression> expressions;

    private UnsafeProjection projection;

    private long rows;

    Computation(List<Expression> bound) {
        expressions = Scala.seq(bound);
        projection = CatalystSettings.apply(() -> InterpretedUnsafeProjection.createProjection(expressions));
        projection.initialize(Binding.newPartition());
    }

    /** The result is overwritten by the next call. */
    UnsafeRow apply(InternalRow row) {
        if (++rows == ROWS_BEFORE_CODE) {
            try {
                generateNow();
            } catch (Exception tooLarge) { // Scala throws checked exceptions without declaring them.
                LOG.debug("What does not fit a Java class goes on in the interpreter", tooLarge);
            }
        }
        return projection.apply(row);
    }

    /** The caller waits, since interpreting meanwhile takes longer than generating does. */
    void generateNow() {
        projection = CatalystSettings.apply(() -> GenerateUnsafeProjection.generate(expressions, true));
        projection.initialize(Binding.newPartition());
    }
}
