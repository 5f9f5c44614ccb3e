package dev.silt.table.upkeep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one sweep leaves for the next: when it ran, and when each hidden file was first found dead. */
final class SweepRecord {
    private static final Logger LOG = LoggerFactory.getLogger(SweepRecord.class);
    private static final String PATH = "_silt/upkeep.json";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final long sweptAt;
    private final Map<String, Long> deadSince = new TreeMap<>();

    private SweepRecord(JsonNode stored) {
        sweptAt = stored.path("sweptAt").asLong();
        stored.path("deadSince").forEachEntry((path, time) -> deadSince.put(path, time.asLong(Long.MAX_VALUE)));
    }

    static SweepRecord read(TableFolder folder) throws IOException {
        byte[] stored = folder.read(PATH).orElse(new byte[0]);
        try {
            return new SweepRecord(JSON.readTree(stored));
        } catch (IOException damaged) {
            LOG.warn("Starting {} anew, since it is not JSON", folder.resolve(PATH));
            return new SweepRecord(JSON.createObjectNode());
        }
    }

    long sweptAt() {
        return sweptAt;
    }

    /** Forgets the files that are live again, and says whether there were any. */
    boolean revive(Set<String> live) {
        return deadSince.keySet().removeIf(live::contains);
    }

    /** Forgets every file but these. */
    void keepOnly(Set<String> dead) {
        deadSince.keySet().retainAll(dead);
    }

    long deadSince(String path, long now) {
        return deadSince.computeIfAbsent(path, unseen -> now);
    }

    void write(TableFolder folder, long now) throws IOException {
        ObjectNode stored = JSON.createObjectNode().put("sweptAt", now);
        deadSince.forEach(stored.putObject("deadSince")::put);
        folder.put(PATH, JSON.writeValueAsBytes(stored));
    }
}
