package dev.silt.core.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.core.error.UserError;
import java.io.UncheckedIOException;

/** The records that Silt stores, as JSON objects that carry the version of their format. */
public final class VersionedJson {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON =
            new ObjectMapper().setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE);

    private VersionedJson() {}

    public static String print(Object record) {
        ObjectNode fields = JSON.valueToTree(record);
        return JSON.createObjectNode().put("format", FORMAT).setAll(fields).toString();
    }

    /**
     * Reads a record from its text.
     *
     * @param subject what the text is, for the start of a message
     */
    public static <T> T parse(String text, String subject, Class<T> type) {
        try {
            ObjectNode fields = (ObjectNode) JSON.readTree(text);
            int format = fields.remove("format").asInt();
            if (format != FORMAT) {
                throw new UserError(
                        subject + " has format " + format + ", and this Silt reads format " + FORMAT,
                        "Use the newer Silt that wrote it.");
            }
            return JSON.treeToValue(fields, type);
        } catch (JsonProcessingException malformed) {
            throw new UncheckedIOException(subject + " is malformed", malformed);
        }
    }
}
