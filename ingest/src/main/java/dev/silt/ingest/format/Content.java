package dev.silt.ingest.format;

import dev.silt.ingest.dialect.Action;
import dev.silt.ingest.order.SourcePosition;
import dev.silt.ingest.value.RowValues;
import org.jspecify.annotations.Nullable;

/**
 * What a message says about a row.
 *
 * @param commitMicros 0 when the message does not say
 */
record Content(Action action, RowValues values, @Nullable SourcePosition position, long commitMicros) {}
