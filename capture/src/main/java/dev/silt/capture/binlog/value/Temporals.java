package dev.silt.capture.binlog.value;

import io.debezium.connector.binlog.event.BinlogDateTimeValue;
import io.debezium.connector.binlog.event.BinlogDateValue;
import io.debezium.time.Date;
import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import java.sql.ResultSet;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times, by the proleptic calendar and in no zone. Queries ask for text, in a session on UTC, so that no
 * driver interprets them. The zero date is null. Any other date that no calendar has stays text, which fails its record.
 */
final class Temporals {
    private static final String TEXT = "CAST(%s AS BINARY)";
    private static final long MICROS = 1_000_000;
    private static final long MICROS_A_DAY = 86_400 * MICROS;
    private static final int TIME_START = "0000-00-00 ".length();

    private Temporals() {}

    static Mapping date() {
        return new Mapping(
                Mappings.optional(Date.builder()),
                TEXT,
                Mapping.bytes(Temporals::days),
                value -> value instanceof BinlogDateValue odd
                        ? days(odd.getYear(), odd.getMonth(), odd.getDay())
                        : (Object) (int) ((LocalDate) value).toEpochDay());
    }

    static Mapping dateTime() {
        return new Mapping(
                Mappings.optional(MicroTimestamp.builder()), TEXT, Mapping.bytes(Temporals::micros), Temporals::micros);
    }

    static Mapping timestamp() {
        return new Mapping(
                Mappings.optional(ZonedTimestamp.builder()),
                TEXT,
                Mapping.bytes(text -> instant(micros(text))),
                value -> instant(micros(value instanceof ZonedDateTime utc ? utc.toLocalDateTime() : value)));
    }

    static Mapping time() {
        return new Mapping(
                Mappings.optional(MicroTime.builder()),
                TEXT,
                Mapping.bytes(text -> text[0] == '-' ? -timeMicros(text, 1) : timeMicros(text, 0)),
                value -> rounded(((Duration) value).toNanos()));
    }

    /** The log counts from 1900, which itself stands for the year 0000. */
    static Mapping year() {
        return new Mapping(
                Mappings.optional(io.debezium.time.Year.builder()),
                "%s + 0",
                Mapping.nullable(ResultSet::getInt),
                value -> ((Year) value).getValue() == 1900 ? 0 : ((Year) value).getValue());
    }

    private static @Nullable Object days(byte[] text) {
        return days(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
    }

    private static @Nullable Object days(int year, int month, int day) {
        if (month > 0 && day > 0 && day <= Month.of(month).length(Year.isLeap(year))) {
            return (int) LocalDate.of(year, month, day).toEpochDay();
        }
        return year + month + day == 0 ? null : String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
    }

    private static @Nullable Object micros(byte[] text) {
        return micros(days(text), timeMicros(text, TIME_START));
    }

    private static @Nullable Object micros(Object logged) {
        if (logged instanceof BinlogDateTimeValue odd) {
            long seconds = seconds(odd.getHour(), odd.getMinute(), odd.getSecond());
            return micros(
                    days(odd.getYear(), odd.getMonth(), odd.getDay()), seconds * MICROS + rounded(odd.getNanos()));
        }
        LocalDateTime time = (LocalDateTime) logged;
        return time.toEpochSecond(ZoneOffset.UTC) * MICROS + rounded(time.getLong(ChronoField.NANO_OF_SECOND));
    }

    private static @Nullable Object micros(@Nullable Object days, long timeMicros) {
        if (days instanceof Integer count) {
            return count * MICROS_A_DAY + timeMicros;
        }
        return days == null && timeMicros == 0
                ? null
                : Objects.toString(days, "0000-00-00") + " "
                        + LocalDate.EPOCH
                                .atStartOfDay()
                                .plusNanos(timeMicros * 1000)
                                .toLocalTime();
    }

    private static @Nullable Object instant(@Nullable Object micros) {
        return micros instanceof Long count
                ? Instant.ofEpochSecond(count / MICROS, count % MICROS * 1000).toString()
                : micros;
    }

    /** Of {@code hh:mm:ss.ffffff}, whose hours may have three digits and whose fraction fewer than six, or none. */
    private static long timeMicros(byte[] text, int start) {
        int colon = text[start + 2] == ':' ? start + 2 : start + 3;
        long micros = seconds(
                digits(text, start, colon), digits(text, colon + 1, colon + 3), digits(text, colon + 4, colon + 6));
        for (int index = colon + 7; index < colon + 13; index++) {
            micros = micros * 10 + (index < text.length ? text[index] - '0' : 0);
        }
        return micros;
    }

    private static long seconds(int hours, int minutes, int seconds) {
        return (hours * 60L + minutes) * 60 + seconds;
    }

    private static int digits(byte[] text, int start, int end) {
        int number = 0;
        for (int index = start; index < end; index++) {
            number = number * 10 + text[index] - '0';
        }
        return number;
    }

    /** Debezium computes nanoseconds in floating point, so they may be one short. */
    private static long rounded(long nanos) {
        return Math.floorDiv(nanos + 500, 1000);
    }
}
