package dev.silt.capture.engine;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Debezium makes its stores by class name and configures them with text, so they look their memory up here. */
final class Memories {
    /** It has the prefix of the properties that a schema history is given. */
    static final String PROPERTY = "schema.history.internal.silt.memory";

    private static final Map<String, ConnectorMemory> BY_ID = new ConcurrentHashMap<>();

    private Memories() {}

    static String register(ConnectorMemory memory) {
        String id = UUID.randomUUID().toString();
        BY_ID.put(id, memory);
        return id;
    }

    static ConnectorMemory get(String id) {
        return requireNonNull(BY_ID.get(id));
    }

    static void forget(String id) {
        BY_ID.remove(id);
    }
}
