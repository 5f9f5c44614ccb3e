package dev.silt.spec.model;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The times that a cron expression names on the clocks of a zone. One that daylight saving skips comes when the clocks
 * are set forward. One that it repeats comes only the first time, unless the expression is hourly there.
 *
 * @param expression Unix's five fields, or Quartz's six
 */
public record CronTimes(String expression, ZoneId zone) implements Refresh {
    /** Throws an {@link IllegalArgumentException} if the expression is malformed, or names no day that exists. */
    public static String checked(String expression) {
        next(parse(expression), LocalDateTime.of(2000, 1, 1, 0, 0));
        return expression;
    }

    @Override
    public Instant dueAfter(Instant last) {
        ExecutionTime times = parse(expression);
        Instant first = firstShowing(times, last);
        return secondShowing(times, last).filter(first::isAfter).orElse(first);
    }

    private Instant firstShowing(ExecutionTime times, Instant last) {
        LocalDateTime shown = LocalDateTime.ofInstant(last, zone).withNano(0);
        Instant due;
        do {
            shown = next(times, shown);
            ZoneOffsetTransition change = zone.getRules().getTransition(shown);
            due = change != null && change.isGap()
                    ? change.getInstant()
                    : shown.atZone(zone).toInstant();
        } while (!due.isAfter(last));
        return due;
    }

    /** The next time in the hour that follows when the clocks are set back. */
    private Optional<Instant> secondShowing(ExecutionTime times, Instant last) {
        ZoneOffsetTransition change = zone.getRules().nextTransition(last.minus(Duration.ofDays(1)));
        if (change == null || change.isGap()) {
            return Optional.empty();
        }
        Instant from = last.isBefore(change.getInstant()) ? change.getInstant().minusSeconds(1) : last;
        LocalDateTime shown = next(
                times, LocalDateTime.ofInstant(from, change.getOffsetAfter()).withNano(0));
        boolean hourly = Stream.of(shown.minusHours(1), shown.plusHours(1))
                .anyMatch(neighbour -> times.isMatch(neighbour.atZone(ZoneOffset.UTC)));
        return hourly && shown.isBefore(change.getDateTimeBefore())
                ? Optional.of(shown.toInstant(change.getOffsetAfter()))
                : Optional.empty();
    }

    /** The library is given a zone without daylight saving, since it drops a time that is skipped. */
    private static LocalDateTime next(ExecutionTime times, LocalDateTime after) {
        return times.nextExecution(after.atZone(ZoneOffset.UTC))
                .map(ZonedDateTime::toLocalDateTime)
                .orElseThrow(() -> new IllegalArgumentException("That day never comes."));
    }

    private static ExecutionTime parse(String expression) {
        int fields = expression.split("\\s+", -1).length;
        if (fields != 5 && fields != 6) {
            throw new IllegalArgumentException("It has " + fields + ".");
        }
        if (fields == 6 && !expression.contains("?")) {
            throw new IllegalArgumentException("With six, write ? for the day of the month or the day of the week.");
        }
        CronType dialect = fields == 5 ? CronType.UNIX : CronType.QUARTZ;
        try {
            return ExecutionTime.forCron(
                    new CronParser(CronDefinitionBuilder.instanceDefinitionFor(dialect)).parse(expression));
        } catch (IndexOutOfBoundsException cutShort) {
            throw new IllegalArgumentException("A field is incomplete.", cutShort);
        }
    }
}
