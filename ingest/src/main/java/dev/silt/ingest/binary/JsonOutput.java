package dev.silt.ingest.binary;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.silt.ingest.json.JsonInput;
import dev.silt.ingest.json.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;

/**
 * Writes the JSON of one message after another, within bounds of size and depth. Unlike a generator it keeps no state
 * for each field: the plans that call it have their names and commas encoded already.
 */
public final class JsonOutput {
    public static final int MAX_BYTES = 64 << 20;
    public static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long ONES = 0x0101010101010101L;
    private static final int KEPT_BYTES = 1 << 20;
    private static final int LONGEST_NUMBER = 24;
    private static final int LONGEST_ESCAPE = 6;

    private byte[] buffer = new byte[256];
    private int size;
    private int depth;
    private long charged;

    /** The quoted text, followed by a suffix as it is. */
    public static byte[] quoted(String text, String suffix) {
        JsonOutput output = new JsonOutput();
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        output.text(bytes, 0, bytes.length);
        output.raw(suffix);
        return output.toBytes();
    }

    public void reset() {
        size = 0;
        depth = 0;
        charged = 0;
        if (buffer.length > KEPT_BYTES) {
            buffer = new byte[KEPT_BYTES];
        }
    }

    public byte[] toBytes() {
        return Arrays.copyOf(buffer, size);
    }

    public int size() {
        return size;
    }

    /** Counts bytes that are copied on the way here, which nesting could otherwise multiply. */
    public void charge(int bytes) {
        charged += bytes;
        if (charged > MAX_BYTES) {
            throw new Malformed("joining messages that come in parts copies more than " + MAX_BYTES + " bytes");
        }
    }

    public void open(char bracket) {
        if (++depth > JsonInput.MAX_NESTING) {
            throw new Malformed("values are nested more than " + JsonInput.MAX_NESTING + " deep, which is the limit");
        }
        raw(bracket);
    }

    /** Each member is written with a comma after it, and the last one goes here. */
    public void close(char bracket) {
        depth--;
        if (buffer[size - 1] == ',') {
            size--;
        }
        raw(bracket);
    }

    public void raw(char ascii) {
        reserve(1);
        buffer[size++] = (byte) ascii;
    }

    public void raw(String ascii) {
        reserve(ascii.length());
        for (int index = 0; index < ascii.length(); index++) {
            buffer[size + index] = (byte) ascii.charAt(index);
        }
        size += ascii.length();
    }

    public void raw(byte[] json) {
        append(json, 0, json.length);
    }

    public void number(long number) {
        reserve(LONGEST_NUMBER);
        size = NumberOutput.outputLong(number, buffer, size);
    }

    public void number(double number) {
        fraction(NumberOutput.toString(number, true), Double.isFinite(number));
    }

    public void number(float number) {
        fraction(Float.toString(number), Float.isFinite(number));
    }

    public void truth(boolean truth) {
        raw(truth ? "true" : "false");
    }

    /** A number that is not negative, padded with zeros. */
    public void digits(int number, int width) {
        reserve(width);
        int rest = number;
        for (int index = size + width - 1; index >= size; index--) {
            buffer[index] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += width;
    }

    public void base64(byte[] bytes, int from, int to) {
        raw('"');
        raw(Base64.getEncoder().encode(Arrays.copyOfRange(bytes, from, to)));
        raw('"');
    }

    public void text(byte[] utf8, int from, int to) {
        raw('"');
        int plainFrom = from;
        int seen = 0;
        for (int index = endOfPlainWords(utf8, from, to); index < to; index++) {
            byte next = utf8[index];
            seen |= next;
            if ((next & 0xE0) == 0 || next == '"' || next == '\\') {
                append(utf8, plainFrom, index);
                escape(next);
                plainFrom = index + 1;
            }
        }
        if (seen < 0 && !Utf8.isValid(utf8, from, to)) {
            throw new Malformed("a string is not valid UTF-8");
        }
        append(utf8, plainFrom, to);
        raw('"');
    }

    /** Turns what has been written since then into a string. */
    public void quoteFrom(int earlierSize) {
        byte[] json = Arrays.copyOfRange(buffer, earlierSize, size);
        size = earlierSize;
        text(json, 0, json.length);
    }

    /** Passes over eight bytes at a time for as long as they are ASCII that needs no escape. */
    private static int endOfPlainWords(byte[] utf8, int from, int to) {
        int index = from;
        for (; index <= to - Long.BYTES; index += Long.BYTES) {
            long word = (long) WORDS.get(utf8, index);
            // Each subtraction sets a byte's high bit where it is a control character, a quote or a backslash.
            long special = (word - ONES * ' ') | ((word ^ (ONES * '"')) - ONES) | ((word ^ (ONES * '\\')) - ONES);
            if (((word | special) & (ONES << 7)) != 0) {
                break;
            }
        }
        return index;
    }

    private void fraction(String text, boolean finite) {
        raw(finite ? text : '"' + text + '"');
    }

    private void escape(byte character) {
        reserve(LONGEST_ESCAPE);
        buffer[size++] = '\\';
        if (character >= ' ') {
            buffer[size++] = character;
        } else {
            buffer[size++] = 'u';
            digits(character >> 4, 3);
            buffer[size++] = (byte) Character.forDigit(character & 0xF, 16);
        }
    }

    private void append(byte[] bytes, int from, int to) {
        reserve(to - from);
        System.arraycopy(bytes, from, buffer, size, to - from);
        size += to - from;
    }

    private void reserve(int more) {
        if (more > buffer.length - size) {
            grow(size + more);
        }
    }

    private void grow(int needed) {
        if (needed > MAX_BYTES) {
            throw new Malformed("the values take more than " + MAX_BYTES + " bytes as JSON, which is the limit");
        }
        buffer = Arrays.copyOf(buffer, Math.min(MAX_BYTES, Math.max(needed, 2 * buffer.length)));
    }
}
