package dev.silt.scd;

import java.util.Arrays;
import java.util.List;

/** An event of one key, with a value or null for each of three cells. A partial event's nulls are not given. */
public record ModelEvent(Kind kind, int sequence, int transaction, List<Integer> cells, boolean partial) {
    public enum Kind {
        UPSERT,
        DELETE,
        TRUNCATE
    }

    static ModelEvent upsert(int sequence, Integer... cells) {
        return new ModelEvent(Kind.UPSERT, sequence, 0, Arrays.asList(cells), false);
    }

    /** Stands for the commit time, which the events of a transaction share. */
    public int label() {
        return transaction == 0 ? sequence : transaction;
    }

    static ModelEvent of(Kind kind, int sequence) {
        return new ModelEvent(kind, sequence, 0, List.of(), false);
    }
}
