package dev.silt.core.expression;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A LIKE pattern of plain text and {@code %}, matched on the bytes. Spark runs most such patterns as regular expressions,
 * which cost as much as nine other rules together. Generated code needs it to be public.
 */
public final class Wildcards {
    private final UTF8String[] pieces;

    private Wildcards(String pattern) {
        pieces = Stream.of(pattern.split("%+", -1)).map(UTF8String::fromString).toArray(UTF8String[]::new);
    }

    static Expression replace(Expression node) {
        if (!(node instanceof Like like
                && like.left().dataType().equals(DataTypes.StringType)
                && like.right() instanceof Literal literal
                && literal.value() instanceof UTF8String text)) {
            return node;
        }
        String pattern = text.toString();
        if (!pattern.contains("%") || pattern.contains("_") || pattern.indexOf(like.escapeChar()) >= 0) {
            return node;
        }
        return new Invoke(
                new Literal(new Wildcards(pattern), new ObjectType(Wildcards.class)),
                "matches",
                DataTypes.BooleanType,
                Scala.seq(List.of(like.left())),
                Scala.seq(List.of()),
                true,
                false,
                true);
    }

    public boolean matches(UTF8String value) {
        UTF8String first = pieces[0];
        UTF8String last = pieces[pieces.length - 1];
        int start = first.numBytes();
        int end = value.numBytes() - last.numBytes();
        for (int i = 1; i < pieces.length - 1 && start <= end; i++) {
            start = after(pieces[i], value, start, end);
        }
        return start <= end
                && (first.numBytes() == 0 || value.startsWith(first))
                && (last.numBytes() == 0 || value.endsWith(last));
    }

    /** Where the first occurrence between the bounds ends, or else a place beyond them. */
    private static int after(UTF8String piece, UTF8String value, int start, int end) {
        int length = piece.numBytes();
        byte lead = piece.getByte(0);
        for (int at = start; at + length <= end; at++) {
            if (Platform.getByte(value.getBaseObject(), value.getBaseOffset() + at) == lead
                    && (length == 1 || value.matchAt(piece, at))) {
                return at + length;
            }
        }
        return end + 1;
    }
}
