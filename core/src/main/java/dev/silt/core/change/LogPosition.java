package dev.silt.core.change;

/**
 * Where a change stands in its database's log. Changes of one key are ordered by epoch, major and minor; when those are
 * equal the later arrival wins.
 *
 * @param fine orders a truncate against the changes that share its position
 * @param transaction equal for the changes of one source transaction, and 0 when that is unknown
 */
public record LogPosition(long epoch, long major, long minor, long fine, long transaction) {}
