package dev.silt.ingest.json;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the field names of message keys. A key that is spelled like the last one is not parsed. */
public final class MessageKeys {
    private static final Set<String> WRAPPED_SCALAR = Set.of("schema", "payload");

    private final Unwrapper unwrapper = new Unwrapper();
    private List<String> names = List.of();

    /** What stands before each value of the last key: a brace or a comma, the quoted name, a colon. */
    private byte[][] leads = {};

    /** Returns null unless the key is a JSON object with fields; {@link #names} then gives them. */
    public @Nullable Document objectOf(byte @Nullable [] key) {
        if (key == null || !opensObject(key)) {
            return null;
        }
        try {
            Document document = unwrapper.unwrap(key);
            return document != null && (hasLastNames(document) || learnNames(document)) ? document : null;
        } catch (IOException | BadMessage notAnObject) {
            return null;
        }
    }

    /** One instance for as long as they stay the same. */
    public List<String> names() {
        return names;
    }

    private static boolean opensObject(byte[] key) {
        return Bytes.after(key, 0, key.length, new byte[] {'{'}) >= 0;
    }

    /** A comma inside a value makes this false, and the key is parsed instead. */
    private boolean hasLastNames(Document key) {
        byte[] bytes = key.bytes();
        int index = key.from();
        for (byte[] lead : leads) {
            index = Bytes.after(bytes, index, key.to(), lead);
            if (index < 0) {
                return false;
            }
            while (index < key.to() && bytes[index] != ',') {
                index++;
            }
        }
        return index == key.to();
    }

    private boolean learnNames(Document key) throws IOException {
        List<String> found = new ArrayList<>();
        try (JsonInput input = key.open()) {
            JsonParser parser = input.enterObject();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                found.add(name);
                parser.nextToken();
                parser.skipChildren();
            }
            input.requireEnd();
        }
        if (found.isEmpty() || Set.copyOf(found).equals(WRAPPED_SCALAR)) {
            return false;
        }
        // Some producers write a key's fields in any order.
        if (found.size() != names.size() || !Set.copyOf(found).equals(Set.copyOf(names))) {
            names = List.copyOf(found);
        }
        leads = new byte[found.size()][];
        Arrays.setAll(leads, place -> Bytes.of((place == 0 ? "{\"" : ",\"") + found.get(place) + "\":"));
        return true;
    }
}
