package dev.silt.capture.postgres.type;

import java.nio.charset.StandardCharsets;
import org.apache.kafka.connect.data.Schema;

/** How the text that Postgres prints for a value becomes a value of a Connect schema, in snapshot and stream alike. */
public record ColumnType(Schema schema, Parser parser) {
    static final ColumnType TEXT = new ColumnType(Schema.OPTIONAL_STRING_SCHEMA, ColumnType::text);

    /** Throws for a value that the schema cannot hold. */
    @FunctionalInterface
    public interface Parser {
        Object parse(byte[] text, int from, int to);
    }

    /** A value that the schema cannot hold stays text, which makes a bad record of its row and stops no other table. */
    public Object read(byte[] text, int from, int to) {
        try {
            return parser.parse(text, from, to);
        } catch (IllegalArgumentException | ArithmeticException unfit) {
            return text(text, from, to);
        }
    }

    static String text(byte[] text, int from, int to) {
        return new String(text, from, to - from, StandardCharsets.UTF_8);
    }
}
