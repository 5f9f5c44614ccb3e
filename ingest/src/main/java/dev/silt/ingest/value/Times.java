package dev.silt.ingest.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.LocalDate;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Dates and timestamps, as microseconds since 1970 in UTC whatever the JVM's zone. */
final class Times {
    static final long MICROS_PER_SECOND = 1_000_000;
    static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    /** Delta's readers take the years 1 to 9999. Postgres's infinities become the two ends of that range. */
    static final long EARLIEST = LocalDate.of(1, 1, 1).toEpochDay() * MICROS_PER_DAY;

    static final long LATEST = LocalDate.of(10_000, 1, 1).toEpochDay() * MICROS_PER_DAY - 1;

    // What Debezium sends for the infinities. The days are its constants after an overflow.
    private static final long INFINITE_DAY = LocalDate.of(-5_877_611, 6, 21).toEpochDay();
    private static final long NEGATIVE_INFINITE_DAY = INFINITE_DAY + 1;
    private static final long INFINITE_COUNT = 9_223_372_036_825_200_000L;
    private static final long NEGATIVE_INFINITE_COUNT = -9_223_372_036_832_400_000L;

    private static final Pattern ZERO = Pattern.compile("0000-00-00([ T]00:00:00(\\.0*)?Z?)?");

    private Times() {}

    static boolean isTemporal(DataType type) {
        return type instanceof DateType || type instanceof TimestampType || type instanceof TimestampNTZType;
    }

    static ValueReader reader(DataType type, Typing typing) {
        boolean takesDays =
                type instanceof DateType && typing != Typing.DECLARED && typing != Typing.DECLARED_OVER_TEXT;
        return parser -> {
            if (typing == Typing.DECLARED_OVER_TEXT && isZero(parser)) {
                return null;
            }
            if (!parser.currentToken().isNumeric()) {
                return convert(IsoTime.micros(parser, type instanceof TimestampType), type);
            }
            if (!takesDays) {
                throw new Misfit("a number does not tell its unit, so declare BIGINT and convert it in select");
            }
            return convert(ofCount(Numbers.wholeNumber(parser, typing), TimeUnit.DAYS), type);
        };
    }

    /** Nanoseconds are cut. */
    static long ofCount(long count, TimeUnit unit) {
        boolean days = unit == TimeUnit.DAYS;
        if (days ? count == INFINITE_DAY : count >= INFINITE_COUNT) {
            return LATEST;
        }
        if (days ? count == NEGATIVE_INFINITE_DAY : count <= NEGATIVE_INFINITE_COUNT) {
            return EARLIEST;
        }
        return unit == TimeUnit.NANOSECONDS ? Math.floorDiv(count, 1000) : unit.toMicros(count);
    }

    static Object convert(long micros, DataType type) {
        if (micros < EARLIEST || micros > LATEST) {
            throw new Misfit("its year is not between 1 and 9999");
        }
        if (type instanceof DateType) {
            Misfit.require(micros % MICROS_PER_DAY == 0 || micros == LATEST);
            return (int) Math.floorDiv(micros, MICROS_PER_DAY);
        }
        return micros;
    }

    private static boolean isZero(JsonParser parser) throws IOException {
        return parser.currentToken() == JsonToken.VALUE_STRING
                && parser.getTextLength() > 0
                && parser.getTextCharacters()[parser.getTextOffset()] == '0'
                && ZERO.matcher(parser.getText()).matches();
    }
}
