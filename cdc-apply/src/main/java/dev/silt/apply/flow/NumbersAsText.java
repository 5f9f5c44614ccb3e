package dev.silt.apply.flow;

import dev.silt.apply.layout.Evolution;
import dev.silt.core.expression.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Watches the parts of a sequence that are text for numbers, which would be put in the wrong order. */
final class NumbersAsText {
    /** By which a user asks for the order of text. */
    private static final Pattern CAST_TO_TEXT = Pattern.compile("(?is)\\s*cast\\s*\\(.*\\sas\\s+string\\s*\\)\\s*");

    private record Text(String expression, boolean isCast, Function<InternalRow, Optional<UTF8String>> value) {}

    private final Evolution evolution;
    private final List<Text> texts = new ArrayList<>();
    private final int[] acceptedDigits;

    NumbersAsText(List<SqlExpression> parts, Evolution evolution) {
        this.evolution = evolution;
        for (int part = 0; part < parts.size(); part++) {
            findTexts(parts.get(part).toString(), parts.get(part).type(), Optional::of, part);
        }
        acceptedDigits = new int[texts.size()];
    }

    void check(InternalRow sequence) {
        for (int number = 0; number < acceptedDigits.length; number++) {
            Text text = texts.get(number);
            int digits =
                    text.value.apply(sequence).map(NumbersAsText::wholeDigits).orElse(0);
            if (digits > 0 && digits != acceptedDigits[number]) {
                if (!text.isCast) {
                    evolution.requireDigits(number, text.expression, digits);
                }
                acceptedDigits[number] = digits;
            }
        }
    }

    private void findTexts(
            String expression, DataType type, Function<InternalRow, Optional<InternalRow>> holder, int ordinal) {
        Function<InternalRow, Optional<InternalRow>> filled =
                holder.andThen(held -> held.filter(row -> !row.isNullAt(ordinal)));
        if (type instanceof StringType) {
            texts.add(new Text(
                    expression,
                    CAST_TO_TEXT.matcher(expression).matches(),
                    filled.andThen(held -> held.map(row -> row.getUTF8String(ordinal)))));
        } else if (type instanceof StructType struct) {
            var fields = filled.andThen(held -> held.map(row -> row.getStruct(ordinal, struct.size())));
            for (int field = 0; field < struct.size(); field++) {
                findTexts(expression, struct.fields()[field].dataType(), fields, field);
            }
        }
    }

    /** The digits before any decimal point, or 0 for text that is no number. Zero is first at any length. */
    private static int wholeDigits(UTF8String text) {
        int point = -1;
        boolean isZero = true;
        for (int at = 0; at < text.numBytes(); at++) {
            byte next = text.getByte(at);
            if (next == '.' && point < 0) {
                point = at;
            } else if (next < '0' || next > '9') {
                return 0;
            }
            isZero &= next <= '0';
        }
        return isZero ? 0 : point < 0 ? text.numBytes() : point;
    }
}
