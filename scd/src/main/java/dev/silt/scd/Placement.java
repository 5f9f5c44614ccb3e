package dev.silt.scd;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An entry's part in the history of its key.
 *
 * @param marks a sum of this record's constants
 * @param start the label at which the entry's version starts; null if its own transaction overwrote the entry
 * @param end the label at which the version ends, on the entry that shows it
 */
@SuppressWarnings("ArrayRecordComponent") // The labels are those of sequences.
public record Placement(int marks, byte @Nullable [] start, byte @Nullable [] end) {
    /** The entry is a row of the table. */
    public static final int SHOWN = 1;
    /** Its key has a later entry. */
    public static final int PAST = 2;
    /** It won a tie against a delete, so it inherits no values. */
    public static final int AFTER_DELETE = 4;
    /** Events of the same version that followed it are forgotten. */
    public static final int BEFORE_GAP = 8;
    /** Someone deleted its row from the table, and no replay may bring that back. */
    public static final int ERASED = 16;

    public static final Placement HIDDEN = new Placement(0, null, null);
    public static final Placement ROW = new Placement(SHOWN, null, null);

    public boolean has(int mark) {
        return (marks & mark) != 0;
    }

    Placement without(int removed) {
        return new Placement(marks & ~removed, start, end);
    }

    Placement with(int added) {
        return new Placement(marks | added, start, end);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Placement that
                && marks == that.marks
                && Arrays.equals(start, that.start)
                && Arrays.equals(end, that.end);
    }

    @Override
    public int hashCode() {
        return marks + Arrays.hashCode(start);
    }
}
