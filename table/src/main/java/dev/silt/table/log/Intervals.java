package dev.silt.table.log;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Delta's retention intervals. Spark's parser for them starts ANTLR's runtime and Catalyst's date utilities. */
final class Intervals {
    private static final Pattern TERM =
            Pattern.compile("\\s*\\+?(\\d{1,12}(?:\\.\\d{1,9}(?=\\s+second))?)\\s+([a-z]+?)s?(?=\\s|$)");
    private static final Duration LONGEST = Duration.ofDays(Integer.MAX_VALUE);
    private static final Map<String, Duration> UNITS = Map.of(
            "week", Duration.ofDays(7),
            "day", Duration.ofDays(1),
            "hour", Duration.ofHours(1),
            "minute", Duration.ofMinutes(1),
            "second", Duration.ofSeconds(1),
            "millisecond", Duration.ofMillis(1),
            "microsecond", Duration.ofNanos(1000));

    private Intervals() {}

    static Optional<Duration> parse(String text) {
        String terms = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^interval\\s", "");
        var term = TERM.matcher(terms);
        double millis = 0;
        do {
            Duration unit = term.lookingAt() ? UNITS.get(term.group(2)) : null;
            if (unit == null) {
                return Optional.empty();
            }
            millis += Double.parseDouble(term.group(1)) * (unit.toNanos() / 1e6);
            term.region(term.end(), terms.length());
        } while (term.regionStart() < terms.length());
        return millis > LONGEST.toMillis() ? Optional.empty() : Optional.of(Duration.ofMillis(Math.round(millis)));
    }
}
