package dev.silt.bench.measure;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * A commit as a reader of the Delta log sees it.
 *
 * @param nextOffsets by partition, the first offset that the table lacks; empty if the commit does not say
 * @param highestKey the greatest value of the first column in the files that it adds, by their statistics
 */
public record Commit(long seenAtNanos, boolean changesData, Map<Integer, Long> nextOffsets, long highestKey) {
    static final long NO_KEY = -1;

    private static final ObjectMapper JSON = new ObjectMapper();

    static Commit parse(long seenAtNanos, List<String> actions) throws IOException {
        boolean changesData = false;
        long highestKey = NO_KEY;
        Map<Integer, Long> nextOffsets = Map.of();
        for (String line : actions) {
            JsonNode action = JSON.readTree(line);
            changesData |= action.at("/add/dataChange").asBoolean()
                    || action.at("/remove/dataChange").asBoolean();
            highestKey = Math.max(highestKey, highestKey(action.at("/add/stats").asText()));
            JsonNode userMetadata = action.at("/commitInfo/userMetadata");
            if (action.at("/domainMetadata/domain").asText().equals("silt.progress")) {
                nextOffsets = parseSiltOffsets(
                        action.at("/domainMetadata/configuration").asText());
            } else if (userMetadata.isTextual()) {
                nextOffsets = parseSparkOffsets(userMetadata.asText());
            }
        }
        return new Commit(seenAtNanos, changesData, nextOffsets, highestKey);
    }

    private static long highestKey(String statistics) throws IOException {
        Iterator<JsonNode> columns = JSON.readTree(statistics).path("maxValues").elements();
        return columns.hasNext() ? columns.next().asLong(NO_KEY) : NO_KEY;
    }

    /** Reads offsets in the form of Spark's checkpoints: {@code {"topic":{"0":12,"1":34}}}. */
    public static Map<Integer, Long> parseSparkOffsets(String json) throws IOException {
        Map<Integer, Long> offsets = new HashMap<>();
        for (JsonNode topic : JSON.readTree(json)) {
            topic.properties()
                    .forEach(entry -> offsets.put(
                            Integer.valueOf(entry.getKey()), entry.getValue().asLong()));
        }
        return offsets;
    }

    private static Map<Integer, Long> parseSiltOffsets(String json) throws IOException {
        Map<Integer, Long> offsets = new HashMap<>();
        for (JsonNode flow : JSON.readTree(json).required("flows")) {
            for (JsonNode position : flow) {
                offsets.put(
                        position.required("partition").asInt(),
                        position.required("nextOffset").asLong());
            }
        }
        return offsets;
    }

    boolean covers(int partition, long offset) {
        return offset < nextOffsets.getOrDefault(partition, 0L);
    }
}
