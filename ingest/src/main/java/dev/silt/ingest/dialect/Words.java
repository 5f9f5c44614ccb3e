package dev.silt.ingest.dialect;

import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.JsonObject;
import dev.silt.ingest.value.IsoTime;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.concurrent.TimeUnit;

/** What the dialects have in common in reading the words and times of a heading. */
final class Words {
    private Words() {}

    static BadMessage notInDialect(String producer, String fields) {
        return new BadMessage(
                "the message is not one of " + producer + "'s, with " + fields + "; check the source's format");
    }

    static BadMessage unknown(String field, String word, String known) {
        return new BadMessage(field, "holds \"" + BadMessage.excerpt(word) + "\", which is none of " + known);
    }

    /** A time since 1970 in microseconds, or 0 if the message has none. */
    static long count(JsonObject message, String field, TimeUnit unit) throws IOException {
        String text = message.text(field);
        try {
            return text.isEmpty() ? 0 : Math.max(0, unit.toMicros(Long.parseLong(text)));
        } catch (NumberFormatException notDigits) {
            throw notATime(field, text);
        }
    }

    /** The same, of a date and time that is in UTC unless it has an offset. */
    static long time(JsonObject message, String field) throws IOException {
        String text = message.text(field);
        try {
            return text.isEmpty() ? 0 : Math.max(0, IsoTime.micros(text));
        } catch (IllegalArgumentException | DateTimeException malformed) {
            throw notATime(field, text);
        }
    }

    private static BadMessage notATime(String field, String text) {
        return new BadMessage(field, "holds \"" + BadMessage.excerpt(text) + "\", which is not a time");
    }
}
