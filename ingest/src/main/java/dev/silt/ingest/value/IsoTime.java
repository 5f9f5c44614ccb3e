package dev.silt.ingest.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.LocalDate;

/**
 * Parses {@code 2024-01-31[T12:30[:15[.123456789]]][Z|+01[:00]]}, also with a space or GoldenGate's colon for the T. The JDK's formatter would
 * take as long as all the rest of a message.
 */
public final class IsoTime {
    private static final int MAX_OFFSET_HOURS = 18;

    private final char[] text;
    private final int end;
    private int index;

    private IsoTime(char[] text, int from, int length) {
        this.text = text;
        this.index = from;
        this.end = from + length;
    }

    /** A time without an offset is in UTC. Nanoseconds are cut. */
    static long micros(JsonParser parser, boolean takesOffset) throws IOException {
        Misfit.require(parser.currentToken() == JsonToken.VALUE_STRING);
        if (parser.getTextLength() <= "-infinity".length()) {
            return switch (parser.getText()) {
                case "infinity" -> Times.LATEST;
                case "-infinity" -> Times.EARLIEST;
                default -> throw new Misfit();
            };
        }
        return new IsoTime(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength())
                .parse(takesOffset);
    }

    /** Throws an {@link IllegalArgumentException} or a {@link java.time.DateTimeException} for other text. */
    public static long micros(String text) {
        return new IsoTime(text.toCharArray(), 0, text.length()).parse(true);
    }

    private long parse(boolean takesOffset) {
        int year = twoDigits(99) * 100 + twoDigits(99);
        Misfit.require(skip('-'));
        int month = twoDigits(12);
        Misfit.require(skip('-'));
        long micros = LocalDate.of(year, month, twoDigits(31)).toEpochDay() * Times.MICROS_PER_DAY;
        if (skip('T') || skip(' ') || skip(':')) {
            micros += timeOfDay();
            long offset = offsetSeconds();
            Misfit.require(offset == 0 || takesOffset);
            micros -= offset * Times.MICROS_PER_SECOND;
        } else {
            // Debezium ends an ISO date with one.
            skip('Z');
        }
        Misfit.require(index == end);
        return micros;
    }

    private long timeOfDay() {
        long seconds = twoDigits(23) * 3600L;
        Misfit.require(skip(':'));
        seconds += twoDigits(59) * 60L;
        if (!skip(':')) {
            return seconds * Times.MICROS_PER_SECOND;
        }
        long micros = (seconds + twoDigits(59)) * Times.MICROS_PER_SECOND;
        if (skip('.')) {
            Misfit.require(atDigit());
            for (long weight = Times.MICROS_PER_SECOND / 10; atDigit(); weight /= 10) {
                micros += (text[index++] - '0') * weight;
            }
        }
        return micros;
    }

    private long offsetSeconds() {
        if (index == end || skip('Z')) {
            return 0;
        }
        boolean west = skip('-');
        Misfit.require(west || skip('+'));
        long seconds = twoDigits(MAX_OFFSET_HOURS) * 3600L;
        if (skip(':') || atDigit()) {
            seconds += twoDigits(59) * 60L + (skip(':') ? twoDigits(59) : 0);
        }
        return west ? -seconds : seconds;
    }

    private int twoDigits(int greatest) {
        int number = digit() * 10 + digit();
        Misfit.require(number <= greatest);
        return number;
    }

    private int digit() {
        Misfit.require(atDigit());
        return text[index++] - '0';
    }

    private boolean atDigit() {
        return index < end && text[index] >= '0' && text[index] <= '9';
    }

    private boolean skip(char expected) {
        boolean found = index < end && text[index] == expected;
        if (found) {
            index++;
        }
        return found;
    }
}
