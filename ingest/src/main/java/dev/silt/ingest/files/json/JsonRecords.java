package dev.silt.ingest.files.json;

import dev.silt.core.error.UserError;
import dev.silt.ingest.json.JsonInput;
import dev.silt.ingest.json.Unwrapper;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/**
 * Finds where each record of a JSON file begins and ends: objects on lines, side by side or spread over lines, and the
 * elements of a top-level array. It judges no record. A broken one ends so that it takes no sound one with it.
 */
final class JsonRecords implements Closeable {
    private static final int FIRST_BUFFER_BYTES = 1 << 16;
    private static final int NONE = -1;

    private final InputStream input;
    private final String file;
    private byte[] bytes = new byte[FIRST_BUFFER_BYTES];
    private int limit;
    private boolean drained;
    private int start;
    private int end;
    private int indent;
    private boolean adjoins;
    private boolean inArray;
    private boolean sawArray;
    private boolean arrayIsCut;

    JsonRecords(InputStream input, String file) {
        this.input = input;
        this.file = file;
    }

    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** Where the bytes in hand end. */
    int limit() {
        return limit;
    }

    /** Whether only white space parts this record from the last, among bytes that have not moved. */
    boolean adjoins() {
        return adjoins;
    }

    boolean sawArray() {
        return sawArray;
    }

    /** Whether this record is only the place where the file's array should have gone on. */
    boolean isCutOff() {
        return arrayIsCut;
    }

    boolean next() throws IOException {
        adjoins = true;
        start = end;
        while (true) {
            if (!findStart()) {
                end = start;
                arrayIsCut = inArray;
                inArray = false;
                return arrayIsCut;
            }
            int found = inArray ? endOfElement() : bytes[start] == '{' ? endOfObject() : endOfOther();
            if (found == start) {
                start++;
                inArray = true;
                sawArray = true;
                adjoins = false;
            } else if (found == NONE) {
                fill();
            } else {
                requireSmall(found - start);
                end = found;
                return true;
            }
        }
    }

    @Override
    public void close() throws IOException {
        input.close();
    }

    private boolean findStart() throws IOException {
        for (; start < limit || fill(); start++) {
            byte next = bytes[start];
            if (next == ',') {
                // So that one parser can go from element to element.
                bytes[start] = ' ';
            } else if (next == ']' && inArray) {
                inArray = false;
                adjoins = false;
            } else if (!isSpace(next)) {
                return true;
            }
            indent = isLineEnd(next) ? 0 : indent + 1;
        }
        return false;
    }

    private int endOfObject() {
        // A line whose only other brace ends it needs no closer look.
        int brace = ByteSearch.lineFeedOr('{', '}', bytes, start + 1, limit);
        if (brace + 1 < limit && bytes[brace] == '}' && isLineEnd(bytes[brace + 1])) {
            return brace + 1;
        }
        int depth = 0;
        int firstDoubt = NONE;
        byte last = 0;
        for (int index = start; index < limit; index++) {
            byte next = bytes[index];
            if (next == '"') {
                index = endOfString(index);
            } else if (next == '{' || next == '[') {
                depth++;
            } else if ((next == '}' || next == ']') && --depth == 0) {
                return withTrailingText(index + 1);
            } else if (isLineEnd(next) && opensLineLikeFirst(index + 1)) {
                firstDoubt = firstDoubt == NONE ? index : firstDoubt;
                if ((last != ':' && last != '[' && last != ',') || depth > JsonInput.MAX_NESTING) {
                    return firstDoubt;
                }
            }
            last = isSpace(next) ? last : next;
        }
        boolean noMore = drained || limit - start > Unwrapper.MAX_MESSAGE_BYTES;
        return noMore && firstDoubt != NONE ? firstDoubt : endOfInput();
    }

    private boolean opensLineLikeFirst(int lineStart) {
        int index = lineStart;
        while (index < limit && index - lineStart < indent && (bytes[index] == ' ' || bytes[index] == '\t')) {
            index++;
        }
        return index < limit && bytes[index] == '{';
    }

    /** Text that follows an object on its line, and is no other object, makes one bad record with it. */
    private int withTrailingText(int objectEnd) {
        for (int index = objectEnd; index < limit; index++) {
            byte next = bytes[index];
            if (isLineEnd(next) || next == '{') {
                return objectEnd;
            }
            if (next != ',' && !isSpace(next)) {
                return endOfLine(index);
            }
        }
        return drained ? objectEnd : NONE;
    }

    private int endOfElement() {
        int depth = 0;
        for (int index = start; index < limit; index++) {
            byte next = bytes[index];
            if (next == '"') {
                index = endOfString(index);
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (depth == 0 && (next == ',' || next == ']')) {
                return index;
            } else if ((next == '}' || next == ']') && --depth <= 0) {
                return index + 1;
            }
        }
        return endOfInput();
    }

    /** Gives {@code start} itself where an array of objects opens. */
    private int endOfOther() {
        if (bytes[start] != '[') {
            return endOfLine(start);
        }
        for (int index = start + 1; index < limit; index++) {
            if (!isSpace(bytes[index])) {
                return bytes[index] == '{' || bytes[index] == ']' ? start : endOfLine(start);
            }
        }
        return endOfInput();
    }

    private int endOfLine(int from) {
        for (int index = from; index < limit; index++) {
            if (isLineEnd(bytes[index])) {
                return index;
            }
        }
        return endOfInput();
    }

    /** The closing quote, or the last byte of a line that lacks it. */
    private int endOfString(int opening) {
        int index = ByteSearch.lineFeedOr('"', '\\', bytes, opening + 1, limit);
        while (index < limit && bytes[index] == '\\') {
            int escaped = index + 1 < limit && bytes[index + 1] != '\n' ? 1 : 0;
            index = ByteSearch.lineFeedOr('"', '\\', bytes, index + 1 + escaped, limit);
        }
        return index < limit && bytes[index] == '\n' ? index - 1 : index;
    }

    private int endOfInput() {
        return drained ? limit : NONE;
    }

    private boolean fill() throws IOException {
        int kept = limit - start;
        requireSmall(kept);
        byte[] target = kept > bytes.length / 2 ? new byte[bytes.length * 2] : bytes;
        System.arraycopy(bytes, start, target, 0, kept);
        bytes = target;
        start = 0;
        adjoins = false;
        limit = kept + input.readNBytes(bytes, kept, bytes.length - kept);
        drained = limit < bytes.length;
        return limit > kept;
    }

    private void requireSmall(int recordBytes) {
        if (recordBytes > Unwrapper.MAX_MESSAGE_BYTES) {
            throw new UserError(
                    "File " + file + " has a JSON record of more than " + Unwrapper.MAX_MESSAGE_BYTES + " bytes",
                    "Write its rows as one object a line, or as the elements of one array with nothing around it.");
        }
    }

    private static boolean isLineEnd(byte character) {
        return character == '\n' || character == '\r';
    }

    private static boolean isSpace(byte character) {
        return character == ' ' || character == '\t' || isLineEnd(character);
    }
}
