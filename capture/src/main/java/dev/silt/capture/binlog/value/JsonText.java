package dev.silt.capture.binlog.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * Writes MySQL's binary JSON as the very text that a query gives, so that a change equals the snapshot's row. The format
 * is described in the server's json_binary.h.
 */
final class JsonText {
    private static final int PLAIN_DIGITS = 15;
    private static final int BASE64_LINE = 76;

    private final ByteBuffer bytes;
    private final StringBuilder out = new StringBuilder();

    private JsonText(byte[] document) {
        bytes = ByteBuffer.wrap(document).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A NOT NULL column that was added to rows holds no bytes, which the server shows as JSON's null. */
    static String of(byte[] document) {
        if (document.length == 0) {
            return "null";
        }
        JsonText text = new JsonText(document);
        text.value(document[0], 1);
        return text.out.toString();
    }

    private void value(int type, int at) {
        switch (type) {
            case 0, 1, 2, 3 -> container(at, type < 2, type % 2 == 0 ? Short.BYTES : Integer.BYTES);
            case 4 -> out.append(List.of("null", "true", "false").get(bytes.get(at)));
            case 5 -> out.append(bytes.getShort(at));
            case 6 -> out.append(offset(at, Short.BYTES));
            case 7 -> out.append(bytes.getInt(at));
            case 8 -> out.append(Integer.toUnsignedString(bytes.getInt(at)));
            case 9 -> out.append(bytes.getLong(at));
            case 10 -> out.append(Long.toUnsignedString(bytes.getLong(at)));
            case 11 -> real(bytes.getDouble(at));
            case 12 -> string(new String(counted(at), StandardCharsets.UTF_8));
            default -> opaque(bytes.get(at) & 0xff, counted(at + 1));
        }
    }

    /** Its count and size come first, then the places of any keys, then each value's type with its place or itself. */
    private void container(int start, boolean object, int width) {
        int count = offset(start, width);
        int keys = start + 2 * width;
        int values = object ? keys + count * (width + Short.BYTES) : keys;
        out.append(object ? '{' : '[');
        for (int index = 0; index < count; index++) {
            out.append(index == 0 ? "" : ", ");
            if (object) {
                int key = keys + index * (width + Short.BYTES);
                string(new String(
                        bytes.array(),
                        start + offset(key, width),
                        offset(key + width, Short.BYTES),
                        StandardCharsets.UTF_8));
                out.append(": ");
            }
            int entry = values + index * (1 + width);
            int type = bytes.get(entry);
            boolean inlined = type >= 4 && type <= (width == Short.BYTES ? 6 : 8);
            value(type, inlined ? entry + 1 : start + offset(entry + 1, width));
        }
        out.append(object ? '}' : ']');
    }

    private int offset(int at, int width) {
        return width == Short.BYTES ? bytes.getChar(at) : bytes.getInt(at);
    }

    private byte[] counted(int at) {
        int length = 0;
        int next = at;
        do {
            length |= (bytes.get(next) & 0x7f) << (7 * (next - at));
        } while (bytes.get(next++) < 0);
        return Arrays.copyOfRange(bytes.array(), next, next + length);
    }

    private void string(String text) {
        out.append('"');
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character >= ' ' && character != '"' && character != '\\') {
                out.append(character);
            } else {
                int known = "\"\\\b\f\n\r\t".indexOf(character);
                out.append('\\')
                        .append(
                                known >= 0
                                        ? "\"\\bfnrt".substring(known, known + 1)
                                        : "u" + HexFormat.of().toHexDigits(character));
            }
        }
        out.append('"');
    }

    /** The shortest digits that read back, with an exponent only far from one. Java's never has fewer than two. */
    private void real(double value) {
        double magnitude = Math.abs(value);
        BigDecimal shortest = new BigDecimal(NumberOutput.toString(magnitude, true)).stripTrailingZeros();
        if (magnitude < Double.MIN_NORMAL && shortest.precision() == 2) {
            BigDecimal single = shortest.round(new MathContext(1));
            shortest = single.doubleValue() == magnitude ? single : shortest;
        }
        int point = shortest.precision() - shortest.scale();
        out.append(Math.copySign(1, value) < 0 ? "-" : "");
        if (point > -PLAIN_DIGITS && (point <= PLAIN_DIGITS || shortest.scale() > 0)) {
            out.append(shortest.toPlainString()).append(shortest.scale() > 0 ? "" : ".0");
        } else {
            out.append(shortest.movePointLeft(point - 1).stripTrailingZeros().toPlainString())
                    .append('e')
                    .append(point - 1);
        }
    }

    /** A value of one of the server's own types. */
    private void opaque(int type, byte[] data) {
        ColumnType known = Objects.requireNonNullElse(ColumnType.byCode(type), ColumnType.BLOB);
        switch (known) {
            case NEWDECIMAL ->
                out.append(AbstractRowsEventDataDeserializer.asBigDecimal(
                                data[0], data[1], Arrays.copyOfRange(data, 2, data.length))
                        .toPlainString());
            case DATE, DATETIME, TIMESTAMP, TIME ->
                string(time(
                        known,
                        ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN).getLong()));
            default ->
                string("base64:type" + type + ":"
                        + Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'}).encodeToString(data));
        }
    }

    private static String time(ColumnType type, long packed) {
        long micros = Math.abs(packed) & 0xffffff;
        long whole = Math.abs(packed) >> 24;
        long hours = type == ColumnType.TIME ? whole >> 12 : whole >> 12 & 31;
        String time = String.format(Locale.ROOT, "%02d:%02d:%02d.%06d", hours, whole >> 6 & 63, whole & 63, micros);
        String date =
                String.format(Locale.ROOT, "%04d-%02d-%02d", (whole >> 22) / 13, (whole >> 22) % 13, whole >> 17 & 31);
        return switch (type) {
            case TIME -> (packed < 0 ? "-" : "") + time;
            case DATE -> date;
            default -> date + " " + time;
        };
    }
}
