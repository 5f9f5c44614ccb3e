package dev.silt.ingest.binary;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** How values of one type become JSON, and the Kafka Connect schema of that JSON. */
public record Plan<W>(ObjectNode schema, W writer) {}
