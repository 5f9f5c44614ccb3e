package dev.silt.ingest.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Walks the fields of JSON objects that are much alike. It expects them in the order of the last object, which lets the
 * parser compare bytes where it would otherwise look a name up. Names match whatever their case.
 */
public final class Fields {
    /** The object has ended. */
    public static final int END = -1;

    /** The field is none of the known ones. */
    public static final int OTHER = -2;

    private static final int MAX_REMEMBERED_OTHERS = 4096;

    private static final class Field {
        final int ordinal;
        SerializedString spelling;
        Field follower = this;
        long lastObject;

        Field(int ordinal, String name) {
            this.ordinal = ordinal;
            this.spelling = new SerializedString(name);
        }
    }

    private final List<String> known;
    private final Map<String, Field> byFoldedName = new HashMap<>();
    private final Field opening = new Field(END, "");
    private Field current = opening;
    private long object;

    public Fields(List<String> known) {
        this.known = known;
        forgetOthers();
    }

    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    static BadMessage occursTwice(String name) {
        return new BadMessage(BadMessage.excerpt(name), "occurs twice (names that differ only by case are one)");
    }

    public void begin() {
        if (byFoldedName.size() > known.size() + MAX_REMEMBERED_OTHERS) {
            forgetOthers();
        }
        current = opening;
        object++;
    }

    /** Moves onto the next field's value, and returns the field's place among the known names. */
    public int next(JsonParser parser) throws IOException {
        Field field = current.follower;
        if (!parser.nextFieldName(field.spelling) || field == opening) {
            if (parser.currentToken() == JsonToken.END_OBJECT) {
                return END;
            }
            field = lookUp(parser.currentName());
            current.follower = field;
        }
        if (field.lastObject == object) {
            throw occursTwice(parser.currentName());
        }
        field.lastObject = object;
        current = field;
        parser.nextToken();
        return field.ordinal;
    }

    private Field lookUp(String name) {
        Field field = byFoldedName.computeIfAbsent(fold(name), folded -> new Field(OTHER, Utf8.requireUnicode(name)));
        if (!field.spelling.getValue().equals(name)) {
            field.spelling = new SerializedString(name);
        }
        return field;
    }

    private void forgetOthers() {
        byFoldedName.clear();
        opening.follower = opening;
        for (int ordinal = 0; ordinal < known.size(); ordinal++) {
            byFoldedName.put(fold(known.get(ordinal)), new Field(ordinal, known.get(ordinal)));
        }
    }
}
