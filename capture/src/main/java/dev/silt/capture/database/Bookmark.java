package dev.silt.capture.database;

import java.util.Map;

/**
 * A place in a database's log, between two transactions. It is stored in Kafka as JSON.
 *
 * @param server tells the log from those of other servers and of restored copies
 * @param offset Debezium's; empty where the connector finds the end of the log itself
 */
public record Bookmark(String server, Map<String, Object> offset) {}
