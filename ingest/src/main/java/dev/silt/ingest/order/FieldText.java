package dev.silt.ingest.order;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The latest text of one field. It makes a string only on demand, and keeps it while the text repeats. */
final class FieldText {
    private char[] characters = new char[0];
    private int length;
    private @Nullable String string;

    void read(JsonParser parser) throws IOException {
        char[] given = parser.getTextCharacters();
        int from = parser.getTextOffset();
        int count = parser.getTextLength();
        if (string != null && Arrays.equals(characters, 0, length, given, from, from + count)) {
            return;
        }
        if (characters.length < count) {
            characters = new char[count];
        }
        System.arraycopy(given, from, characters, 0, count);
        length = count;
        string = null;
    }

    void set(String text) {
        characters = text.toCharArray();
        length = characters.length;
        string = text;
    }

    /** Zero beyond the end. */
    char at(int index) {
        return index < length ? characters[index] : 0;
    }

    @Override
    public String toString() {
        if (string == null) {
            string = new String(characters, 0, length);
        }
        return string;
    }
}
