package dev.silt.core.change;

/** A message that cannot be applied. The reason is a clause that can follow a colon. */
public record BadRecord(SourceRecord record, String reason) {}
