package dev.silt.apply.flow;

import dev.silt.core.change.LogPosition;
import dev.silt.core.change.SourceRecord;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Gives each change of a flow its {@code _position}: text of fixed widths, which sorts as the changes do. */
final class Positions {
    private static final int EPOCH_DIGITS = 13;
    private static final int LONG_DIGITS = 19;
    private static final int INDEX_DIGITS = 12;
    private static final int SMALL_DIGITS = 7;

    private final StringBuilder text = new StringBuilder();
    private @Nullable SourceRecord message;
    private int row;

    UTF8String inLog(LogPosition position) {
        text.setLength(0);
        pad(position.epoch(), EPOCH_DIGITS).append(':');
        pad(position.major(), LONG_DIGITS).append(':');
        return UTF8String.fromString(pad(position.minor(), INDEX_DIGITS).toString());
    }

    /** The position of a message's next row. A message's rows come one after the other. */
    UTF8String nextIn(SourceRecord record) {
        SourceRecord last = message;
        boolean same = last != null
                && last.offset() == record.offset()
                && last.partition() == record.partition()
                && last.topic().equals(record.topic());
        row = same ? row + 1 : 0;
        message = record;
        text.setLength(0);
        text.append(record.topic()).append(':');
        pad(record.partition(), SMALL_DIGITS).append(':');
        pad(record.offset(), LONG_DIGITS).append(':');
        return UTF8String.fromString(pad(row, SMALL_DIGITS).toString());
    }

    private StringBuilder pad(long number, int digits) {
        String significant = Long.toString(number);
        for (int i = significant.length(); i < digits; i++) {
            text.append('0');
        }
        return text.append(significant);
    }
}
