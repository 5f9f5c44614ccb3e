package dev.silt.spec.model;

import java.util.List;
import java.util.Map;

/**
 * A database whose changes Silt captures into Kafka.
 *
 * @param properties for Debezium
 * @param topicPrefix begins the name of each of its topics, and is its transactional id
 * @param topicBytes how much one table's topic holds at most
 * @param backfill whether a table is snapshotted again when its rows change without row events
 */
public record DatabaseSource(
        String name,
        Connector connector,
        TableChoice tables,
        List<Mask> masks,
        String maskSalt,
        Map<String, String> properties,
        String topicPrefix,
        long topicBytes,
        boolean backfill,
        Locations locations) {

    /** Leaves out the secrets. */
    @Override
    public String toString() {
        return name;
    }
}
