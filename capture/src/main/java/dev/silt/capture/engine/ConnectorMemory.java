package dev.silt.capture.engine;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a connector must find again after a restart. Its threads call this. */
public interface ConnectorMemory {

    /** Null where it has not begun. It must be durable, since the Postgres connector asks again to acknowledge it. */
    @Nullable
    Map<String, Object> offset(Map<String, ?> partition);

    /** Debezium's schema history as JSON documents, oldest first. */
    List<String> history();

    /** Must be durable no later than any offset that the connector sends afterwards. */
    void addHistory(String document);
}
