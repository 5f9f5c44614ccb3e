package dev.silt.capture.database;

import dev.silt.core.change.TableName;

/** A table was altered, rewritten or dropped after a snapshot began, so it needs a newer one. */
public final class TableMoved extends RuntimeException {
    private static final long serialVersionUID = 1;

    public TableMoved(TableName table) {
        super(table + " changed its definition during the snapshot");
    }
}
