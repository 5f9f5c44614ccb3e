package dev.silt.capture;

import dev.silt.core.change.TableName;
import dev.silt.spec.model.KafkaSource;
import java.util.List;

/**
 * A table whose changes capture writes to Kafka.
 *
 * @param keyColumns none for a table without a key
 */
public record CapturedTable(TableName name, KafkaSource topic, List<String> keyColumns) {}
