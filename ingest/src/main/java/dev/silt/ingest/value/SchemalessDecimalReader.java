package dev.silt.ingest.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a declared decimal in whichever form Debezium's {@code decimal.handling.mode} gives it. A string such as "1234"
 * is both digits and base64; the form of the column's other values settles it.
 */
final class SchemalessDecimalReader implements ValueReader {
    private static final int BASE64_GROUP = 4;

    private enum Form {
        UNKNOWN,
        DIGITS,
        BASE64
    }

    private final DecimalType type;
    private final VariableScaleReader variableScale;
    private Form form = Form.UNKNOWN;

    SchemalessDecimalReader(DecimalType type) {
        this.type = type;
        this.variableScale = new VariableScaleReader(type);
    }

    @Override
    public Object read(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            return variableScale.read(parser);
        }
        if (parser.currentToken() != JsonToken.VALUE_STRING) {
            return readAs(Form.DIGITS, parser);
        }
        Form evident = evidentForm(parser);
        if (evident == Form.UNKNOWN) {
            return form == Form.UNKNOWN ? readEitherWay(parser) : readAs(form, parser);
        }
        if (evident == Form.BASE64 && form == Form.DIGITS) {
            throw new Misfit("the column's other values are written in digits");
        }
        Object value = readAs(evident, parser);
        form = evident;
        return value;
    }

    private Object readEitherWay(JsonParser parser) throws IOException {
        Object digits = tryAs(Form.DIGITS, parser);
        Object base64 = tryAs(Form.BASE64, parser);
        if (digits != null && base64 != null) {
            throw new Misfit("it reads both as digits and as base64, so send schemas or decimal.format=NUMERIC");
        }
        return readAs(digits != null ? Form.DIGITS : Form.BASE64, parser);
    }

    private @Nullable Object tryAs(Form assumed, JsonParser parser) throws IOException {
        try {
            return readAs(assumed, parser);
        } catch (IllegalArgumentException | ArithmeticException misfit) {
            return null;
        }
    }

    private Object readAs(Form known, JsonParser parser) throws IOException {
        BigDecimal number = known == Form.BASE64
                ? Numbers.unscaled(PlainReaders.bytes(parser), type.scale())
                : Numbers.exact(parser, Typing.DECLARED);
        return Numbers.convert(number, type);
    }

    private static Form evidentForm(JsonParser parser) throws IOException {
        if (parser.getTextLength() % BASE64_GROUP != 0) {
            return Form.DIGITS;
        }
        char[] text = parser.getTextCharacters();
        Form evident = Form.UNKNOWN;
        int end = parser.getTextOffset() + parser.getTextLength();
        for (int index = parser.getTextOffset(); index < end; index++) {
            char character = text[index];
            if (character == '.' || character == '-') {
                return Form.DIGITS;
            }
            if (character < '0' || character > '9') {
                evident = Form.BASE64;
            }
        }
        return evident;
    }
}
