package dev.silt.apply.flow;

import dev.silt.apply.layout.Evolution;
import dev.silt.core.expression.SqlExpression;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** Watches the parts of a sequence that are text for numbers, which would be put in the wrong order. */
final class NumbersAsText {
    private final List<SqlExpression> parts;
    private final Evolution evolution;
    private final int[] textParts;
    private final int[] acceptedDigits;

    NumbersAsText(List<SqlExpression> parts, Evolution evolution) {
        this.parts = parts;
        this.evolution = evolution;
        textParts = IntStream.range(0, parts.size())
                .filter(part -> parts.get(part).type() instanceof StringType)
                .toArray();
        acceptedDigits = new int[parts.size()];
    }

    void check(InternalRow sequence) {
        for (int part : textParts) {
            int digits = wholeDigits(sequence.getUTF8String(part));
            if (digits > 0 && digits != acceptedDigits[part]) {
                evolution.requireDigits(part, parts.get(part).toString(), digits);
                acceptedDigits[part] = digits;
            }
        }
    }

    /** The digits before any decimal point, or 0 for text that is no number. */
    private static int wholeDigits(UTF8String text) {
        int point = -1;
        for (int at = 0; at < text.numBytes(); at++) {
            byte next = text.getByte(at);
            if (next == '.' && point < 0) {
                point = at;
            } else if (next < '0' || next > '9') {
                return 0;
            }
        }
        return point < 0 ? text.numBytes() : point;
    }
}
