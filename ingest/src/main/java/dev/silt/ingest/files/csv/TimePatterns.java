package dev.silt.ingest.files.csv;

import dev.silt.spec.model.FileOptions;
import dev.silt.spec.model.FileSource;
import java.text.ParsePosition;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The patterns of {@code date_format} and {@code timestamp_format}. */
final class TimePatterns {
    private final List<DateTimeFormatter> formatters;
    private final @Nullable Boolean dayFirst;

    TimePatterns(List<String> patterns) {
        formatters = patterns.stream().map(TimePatterns::formatterOf).toList();
        List<Boolean> orders = patterns.stream()
                .filter(pattern -> pattern.matches("(d+\\W+MM?|MM?\\W+d+)\\W.*"))
                .map(pattern -> pattern.startsWith("d"))
                .distinct()
                .toList();
        dayFirst = orders.size() == 1 ? orders.get(0) : null;
    }

    private static DateTimeFormatter formatterOf(String pattern) {
        // Strict resolving refuses 31 April, and wants an era for the letter y.
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .parseDefaulting(ChronoField.ERA, 1);
        // A month stands for its first day, which would contradict a day of the year or of a week.
        if (!pattern.replaceAll("'[^']*'", "").matches(".*[Dw].*")) {
            builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        }
        return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }

    static TimePatterns of(FileSource source) {
        return new TimePatterns(Stream.of(FileOptions.DATE_FORMAT, FileOptions.TIMESTAMP_FORMAT)
                .flatMap(option -> option.in(source).stream())
                .toList());
    }

    boolean isEmpty() {
        return formatters.isEmpty();
    }

    /** The order that the patterns give also to dates that do not match them to the letter. */
    @Nullable
    Boolean dayFirst() {
        return dayFirst;
    }

    @Nullable
    TemporalAccessor parse(String text) {
        for (DateTimeFormatter formatter : formatters) {
            ParsePosition position = new ParsePosition(0);
            if (formatter.toFormat().parseObject(text, position) instanceof TemporalAccessor parsed
                    && position.getIndex() == text.length()
                    && parsed.isSupported(ChronoField.EPOCH_DAY)
                    // An hour of hh without AM or PM is no time of day, and must not be dropped.
                    && (parsed.isSupported(ChronoField.MICRO_OF_DAY)
                            || !parsed.isSupported(ChronoField.HOUR_OF_AMPM))) {
                return parsed;
            }
        }
        return null;
    }
}
