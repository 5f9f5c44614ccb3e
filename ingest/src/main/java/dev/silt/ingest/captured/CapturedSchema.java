package dev.silt.ingest.captured;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * One value of a capture's schema topic, whose key is its id.
 *
 * @param key the key's columns
 * @param row the Connect schema of {@code after}, as JsonConverter writes it
 */
public record CapturedSchema(int format, List<String> key, JsonNode row) {
    public static final int FORMAT = 1;
}
