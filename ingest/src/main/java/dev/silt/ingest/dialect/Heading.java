package dev.silt.ingest.dialect;

import dev.silt.core.change.TableName;
import dev.silt.ingest.order.SourcePosition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a message says of itself, apart from its rows.
 *
 * @param action null for a message that changes no row
 * @param keyNames empty when the message does not say
 * @param commitMicros 0 when the message does not say
 */
public record Heading(
        @Nullable TableName table,
        @Nullable Action action,
        List<String> keyNames,
        @Nullable SourcePosition position,
        long commitMicros) {}
