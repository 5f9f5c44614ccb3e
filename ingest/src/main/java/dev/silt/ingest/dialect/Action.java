package dev.silt.ingest.dialect;

import dev.silt.core.change.Operation;

/** What a message says has happened to a row. */
public enum Action {
    /** The row was read from its table, and not from the log. */
    SNAPSHOT(Operation.UPSERT),
    INSERT(Operation.UPSERT),
    /** Also any upsert of which the message says no more. */
    UPDATE(Operation.UPSERT),
    DELETE(Operation.DELETE),
    TRUNCATE(Operation.TRUNCATE);

    private final Operation operation;

    Action(Operation operation) {
        this.operation = operation;
    }

    public Operation operation() {
        return operation;
    }
}
