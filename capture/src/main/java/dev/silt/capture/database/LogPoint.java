package dev.silt.capture.database;

/** Names one source transaction. What the numbers mean is the database's business. */
public record LogPoint(long major, long minor) {}
