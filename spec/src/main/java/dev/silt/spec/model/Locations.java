package dev.silt.spec.model;

import java.util.Map;

/** Where a block of the pipeline file and each of its keys stand. */
public record Locations(Location block, Map<String, Location> keys) {
    public Location of(String key) {
        return keys.getOrDefault(key, block);
    }
}
