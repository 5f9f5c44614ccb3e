package dev.silt.core.change;

/**
 * The end of a whole snapshot. A key whose last change is before {@code snapshot} was not in it, and so is gone.
 *
 * @param snapshot below each of the snapshot's rows, and of their transaction
 * @param firstAttempt where the earliest interrupted attempt at this snapshot began; equal to {@code snapshot} if none was
 */
public record Sweep(LogPosition snapshot, LogPosition firstAttempt, long commitMicros, SourceRecord record) {}
