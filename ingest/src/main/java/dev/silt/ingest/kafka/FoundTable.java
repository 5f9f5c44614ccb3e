package dev.silt.ingest.kafka;

import dev.silt.core.change.TableName;
import java.util.List;

/**
 * A source table whose rows a topic carries.
 *
 * @param keyColumns empty when its first message names none
 */
public record FoundTable(TableName name, List<String> keyColumns) {
    public FoundTable {
        keyColumns = List.copyOf(keyColumns);
    }
}
