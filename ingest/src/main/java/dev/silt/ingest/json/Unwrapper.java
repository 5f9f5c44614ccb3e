package dev.silt.ingest.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes messages out of Kafka Connect's {@code {"schema": …, "payload": …}}. The schema is most of such a message, so
 * one that begins with the same bytes as the last is not parsed again.
 */
public final class Unwrapper {
    public static final int MAX_MESSAGE_BYTES = 16 << 20;

    private static final int MAX_CACHED_SCHEMA_BYTES = 4 << 20;
    private static final byte[] SCHEMA_FIRST = Bytes.of("{\"schema\"");
    private static final byte[] PAYLOAD_FIRST = Bytes.of("{\"payload\"");

    /** Loaded only once a message has a schema. */
    private static final class Trees {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }

    private final Map<ByteBuffer, JsonNode> schemas = new HashMap<>();
    private int cachedSchemaBytes;
    private @Nullable Document last;

    /** Returns null for a null message, wrapped or not. */
    public @Nullable Document unwrap(byte @Nullable [] message) throws IOException {
        if (message == null) {
            return null;
        }
        if (message.length > MAX_MESSAGE_BYTES) {
            throw new BadMessage("the message has " + message.length + " bytes, and the limit is " + MAX_MESSAGE_BYTES);
        }
        Document likeLast = likeLast(message);
        if (!Utf8.isValid(message, likeLast == null ? 0 : likeLast.from(), message.length)) {
            throw new BadMessage("the message is not valid UTF-8");
        }
        if (likeLast != null) {
            return likeLast;
        }
        Document whole = new Document(message, 0, message.length, null);
        return beginsWith(message, SCHEMA_FIRST) || beginsWith(message, PAYLOAD_FIRST) ? parseWrapping(whole) : whole;
    }

    private @Nullable Document likeLast(byte[] message) {
        if (last == null) {
            return null;
        }
        int start = last.from();
        int closingBrace = Bytes.trimmedEnd(message, 0, message.length) - 1;
        boolean alike = closingBrace > start
                && message[closingBrace] == '}'
                && Arrays.equals(message, 0, start + 1, last.bytes(), 0, start + 1);
        return alike ? new Document(message, start, closingBrace, last.schema()) : null;
    }

    /** Returns {@code whole} when it is a row that only happens to have a column of one of the two names. */
    private @Nullable Document parseWrapping(Document whole) throws IOException {
        Map<String, @Nullable Document> parts = new HashMap<>();
        try (JsonInput input = whole.open()) {
            JsonParser parser = input.enterObject();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                boolean expected = (name.equals("schema") || name.equals("payload")) && !parts.containsKey(name);
                if (!expected || (value != JsonToken.START_OBJECT && value != JsonToken.VALUE_NULL)) {
                    return whole;
                }
                parts.put(name, value == JsonToken.VALUE_NULL ? null : input.skipContainer());
            }
            input.requireEnd();
        }
        if (parts.size() < 2) {
            return whole;
        }
        Document schemaText = parts.get("schema");
        Document payload = parts.get("payload");
        if (schemaText == null) {
            return payload;
        }
        JsonNode schema = parseSchema(schemaText);
        if (!schema.path("type").asText().equals("struct")
                || !schema.path("fields").isArray()) {
            return whole;
        }
        if (payload == null) {
            return null;
        }
        Document unwrapped = new Document(payload.bytes(), payload.from(), payload.to(), schema);
        last = schemaText.from() < payload.from() ? unwrapped : null;
        return unwrapped;
    }

    private JsonNode parseSchema(Document text) throws IOException {
        byte[] bytes = Arrays.copyOfRange(text.bytes(), text.from(), text.to());
        JsonNode schema = schemas.get(ByteBuffer.wrap(bytes));
        if (schema == null) {
            if (cachedSchemaBytes > MAX_CACHED_SCHEMA_BYTES) {
                schemas.clear();
                cachedSchemaBytes = 0;
            }
            schema = Trees.MAPPER.readTree(bytes);
            schemas.put(ByteBuffer.wrap(bytes), schema);
            cachedSchemaBytes += bytes.length;
        }
        return schema;
    }

    private static boolean beginsWith(byte[] message, byte[] opening) {
        return Bytes.after(message, 0, message.length, opening) >= 0;
    }
}
