package dev.silt.ingest.value;

import dev.silt.spec.model.Format;

/** Where a schema comes from, which decides what JSON its types take. */
public enum Typing {
    /** Each type takes only the kind of JSON value that it was inferred from, so that any other can make it grow. */
    INFERRED,

    /** A type takes any value that converts to it exactly. Fields that the schema lacks are ignored. */
    DECLARED,

    /** As declared, and also Kafka Connect's encodings that need no schema: days for dates, base64 for decimals. */
    DECLARED_OVER_CONNECT,

    /** As declared, for values as a database prints them: MySQL's zero date is null. */
    DECLARED_OVER_TEXT;

    public static Typing declaredIn(Format format) {
        if (!format.carriesChanges()) {
            return DECLARED;
        }
        return hasPlaceholders(format) ? DECLARED_OVER_CONNECT : DECLARED_OVER_TEXT;
    }

    /** Whether the format is one of Debezium's. */
    static boolean hasPlaceholders(Format format) {
        return format == Format.DEBEZIUM_JSON || format == Format.DEBEZIUM_AVRO;
    }

    boolean converts() {
        return this != INFERRED;
    }
}
