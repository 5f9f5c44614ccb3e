package dev.silt.ingest.json;

import java.nio.charset.StandardCharsets;

/** Looks at JSON text without parsing it. */
final class Bytes {
    private Bytes() {}

    /** The index after {@code expected} if it stands at {@code from}, ignoring white space, and otherwise -1. */
    static int after(byte[] bytes, int from, int to, byte[] expected) {
        int index = from;
        for (byte wanted : expected) {
            while (index < to && bytes[index] != wanted && isSpace(bytes[index])) {
                index++;
            }
            if (index == to || bytes[index++] != wanted) {
                return -1;
            }
        }
        return index;
    }

    /** Where the text ends once trailing white space is left out. */
    static int trimmedEnd(byte[] bytes, int from, int to) {
        int end = to;
        while (end > from && isSpace(bytes[end - 1])) {
            end--;
        }
        return end;
    }

    static byte[] of(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static boolean isSpace(byte character) {
        return character == ' ' || character == '\n' || character == '\r' || character == '\t';
    }
}
