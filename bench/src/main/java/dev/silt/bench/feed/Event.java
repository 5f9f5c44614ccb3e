package dev.silt.bench.feed;

/** What one source transaction did to one key. */
public record Event(Kind kind, int key, int transaction) {
    /** The operations, with Debezium's code for each. */
    public enum Kind {
        SNAPSHOT('r'),
        INSERT('c'),
        UPDATE('u'),
        DELETE('d');

        final char code;

        Kind(char code) {
            this.code = code;
        }
    }
}
