package dev.silt.scd;

import java.util.Arrays;
import java.util.List;

/** An event of one key, with a value or null for each of three cells. A partial event's nulls are not given. */
record Event(Kind kind, int sequence, int transaction, List<Integer> cells, boolean partial) {
    enum Kind {
        UPSERT,
        DELETE,
        TRUNCATE
    }

    static Event upsert(int sequence, Integer... cells) {
        return new Event(Kind.UPSERT, sequence, 0, Arrays.asList(cells), false);
    }

    /** Stands for the commit time, which the events of a transaction share. */
    int label() {
        return transaction == 0 ? sequence : transaction;
    }

    static Event of(Kind kind, int sequence) {
        return new Event(kind, sequence, 0, List.of(), false);
    }
}
