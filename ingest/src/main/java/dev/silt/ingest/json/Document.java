package dev.silt.ingest.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of a key or a value, without Kafka Connect's wrapping.
 *
 * @param schema the Connect schema that it was wrapped with; equal schemas are usually one instance
 */
@SuppressWarnings("ArrayRecordComponent") // A view of a message, never compared.
public record Document(
        byte[] bytes, int from, int to, @Nullable JsonNode schema) {
    public JsonInput open() throws IOException {
        return new JsonInput(bytes, from, to);
    }
}
