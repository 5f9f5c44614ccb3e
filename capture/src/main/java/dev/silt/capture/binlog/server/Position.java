package dev.silt.capture.binlog.server;

import static java.util.Objects.requireNonNull;

import dev.silt.capture.database.LogMark;
import dev.silt.capture.database.LogPoint;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;

/** A place in one server's log. Files are ordered by their number, which outgrows its six digits. */
public record Position(String file, long offset) implements LogMark {

    public static Position of(Map<String, ?> stored) {
        return new Position(
                String.valueOf(stored.get(Offsets.FILE)),
                ((Number) requireNonNull(stored.get(Offsets.POSITION))).longValue());
    }

    public long fileNumber() {
        return Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10);
    }

    public LogPoint point() {
        return new LogPoint(fileNumber(), offset);
    }

    public boolean isBefore(Position other) {
        return other.covers(point());
    }

    @Override
    public boolean covers(LogPoint start) {
        long number = fileNumber();
        return start.major() < number || (start.major() == number && start.minor() < offset);
    }

    @Override
    public boolean isPassedBy(SourceRecord record) {
        return !of(record.sourceOffset()).isBefore(this);
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
