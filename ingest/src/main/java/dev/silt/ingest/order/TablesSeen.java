package dev.silt.ingest.order;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The source tables that one flow has met in one partition, by their hashes. An unnamed table is 0, until a message
 * names it.
 */
final class TablesSeen {
    /** The tables that the flow takes. */
    final Map<Long, LogMemory> taken = new LinkedHashMap<>();

    /** One of those that it passes over, or 0. */
    long passed;

    /** Whether the topic is known to carry more tables than the two fields above show. */
    boolean more;

    /** Whether the topic's name holds that of a table met in it. */
    boolean namesake;

    /** The commit time of the latest truncate, and its table. */
    long truncateMicros;

    long truncatedTable;
}
