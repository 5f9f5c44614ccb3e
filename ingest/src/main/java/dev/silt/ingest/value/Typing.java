package dev.silt.ingest.value;

/** Where a schema comes from, which decides what JSON its types take. */
public enum Typing {
    /** Each type takes only the kind of JSON value that it was inferred from, so that any other can make it grow. */
    INFERRED,

    /** A type takes any value that converts to it exactly. Fields that the schema lacks are ignored. */
    DECLARED,

    /** As declared, and also Kafka Connect's encodings that need no schema: days for dates, base64 for decimals. */
    DECLARED_OVER_CONNECT;

    boolean converts() {
        return this != INFERRED;
    }
}
