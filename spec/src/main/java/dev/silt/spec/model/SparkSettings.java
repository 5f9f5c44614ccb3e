package dev.silt.spec.model;

import java.util.Map;

/** The Spark session that answers queries. */
public record SparkSettings(String master, Map<String, String> properties) {
    /** Leaves out the properties, which may hold secrets. */
    @Override
    public String toString() {
        return master;
    }
}
