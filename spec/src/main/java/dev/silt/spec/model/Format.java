package dev.silt.spec.model;

/** How a source's messages are written. */
public enum Format {
    JSON,
    DEBEZIUM_JSON;

    /** Whether messages bring their own operation and order. */
    public boolean carriesChanges() {
        return this != JSON;
    }
}
