package dev.silt.ingest.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Turns the JSON value that a parser stands on, which is not null, into Catalyst's form of one type. */
@FunctionalInterface
interface ValueReader {
    /** A value that does not fit throws {@link Misfit}, or whatever the JDK's exact conversions throw. A zero date is null. */
    @Nullable
    Object read(JsonParser parser) throws IOException;

    default @Nullable Object readNullable(JsonParser parser) throws IOException {
        return parser.currentToken() == JsonToken.VALUE_NULL ? null : read(parser);
    }
}
