package dev.silt.core.change;

/** What a change does to its key, or to every key. */
public enum Operation {
    UPSERT,
    DELETE,
    TRUNCATE
}
