package dev.silt.capture.postgres.type;

import io.debezium.time.Date;
import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGStatement;

/** Dates and times, from the ISO style in UTC: {@code 2024-01-31[ 12:30:15[.123456][+00]][ BC]}. */
final class TimeTypes {
    static final ColumnType DATE = new ColumnType(Date.builder().optional().build(), TimeTypes::date);
    static final ColumnType TIME = new ColumnType(MicroTime.builder().optional().build(), TimeTypes::timeOfDay);
    static final ColumnType TIMESTAMP =
            new ColumnType(MicroTimestamp.builder().optional().build(), TimeTypes::timestamp);
    static final ColumnType TIMESTAMP_WITH_ZONE =
            new ColumnType(ZonedTimestamp.builder().optional().build(), TimeTypes::instant);

    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);
    /** What Debezium sends for the date infinity. The day after it is -infinity. */
    private static final int INFINITE_DAY =
            (int) LocalDate.of(-5_877_611, 6, 21).toEpochDay();

    private TimeTypes() {}

    private static int date(byte[] text, int from, int to) {
        if (isInfinite(text, to)) {
            return text[from] == '-' ? INFINITE_DAY + 1 : INFINITE_DAY;
        }
        return (int) day(text, from, to).toEpochDay();
    }

    private static long timestamp(byte[] text, int from, int to) {
        if (isInfinite(text, to)) {
            return text[from] == '-' ? PGStatement.DATE_NEGATIVE_INFINITY : PGStatement.DATE_POSITIVE_INFINITY;
        }
        long micros = Math.addExact(
                Math.multiplyExact(day(text, from, to).toEpochDay(), MICROS_PER_DAY),
                timeOfDay(text, yearEnd(text, from) + "-01-31 ".length(), to));
        if (micros >= PGStatement.DATE_POSITIVE_INFINITY) {
            throw new ArithmeticException("It would pass for infinity");
        }
        return micros;
    }

    private static String instant(byte[] text, int from, int to) {
        if (isInfinite(text, to)) {
            return ColumnType.text(text, from, to);
        }
        int clock = yearEnd(text, from) + "-01-31 ".length();
        if (text[from + 4] != '-' || isBeforeChrist(text, to)) {
            return day(text, from, to)
                    .atStartOfDay()
                    .plusNanos(timeOfDay(text, clock, to) * 1000)
                    .toInstant(ZoneOffset.UTC)
                    .toString();
        }
        byte[] iso = Arrays.copyOfRange(text, from, to - "00".length());
        iso[clock - from - 1] = 'T';
        iso[iso.length - 1] = 'Z';
        return new String(iso, StandardCharsets.ISO_8859_1);
    }

    private static LocalDate day(byte[] text, int from, int to) {
        int yearEnd = yearEnd(text, from);
        int year = (int) NumberTypes.digits(text, from, yearEnd);
        return LocalDate.of(
                isBeforeChrist(text, to) ? 1 - year : year, pair(text, yearEnd + 1), pair(text, yearEnd + 4));
    }

    private static long timeOfDay(byte[] text, int from, int to) {
        long micros = (pair(text, from) * 3600L + pair(text, from + 3) * 60L + pair(text, from + 6)) * 1_000_000;
        int index = from + "12:30:15".length();
        if (index < to && text[index++] == '.') {
            for (long weight = 100_000; index < to && text[index] >= '0'; weight /= 10) {
                micros += (text[index++] - '0') * weight;
            }
        }
        return micros;
    }

    private static int yearEnd(byte[] text, int from) {
        int end = from + 4;
        while (text[end] != '-') {
            end++;
        }
        return end;
    }

    private static int pair(byte[] text, int from) {
        return (text[from] - '0') * 10 + text[from + 1] - '0';
    }

    private static boolean isInfinite(byte[] text, int to) {
        return text[to - 1] == 'y';
    }

    private static boolean isBeforeChrist(byte[] text, int to) {
        return text[to - 1] == 'C';
    }
}
