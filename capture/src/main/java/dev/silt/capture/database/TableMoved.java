package dev.silt.capture.database;

import dev.silt.core.change.TableName;

/** A table was altered, rewritten or dropped after a snapshot began, or is locked, so it needs another one. */
public final class TableMoved extends RuntimeException {
    private static final long serialVersionUID = 1;

    public TableMoved(TableName table) {
        super(table + " was being altered or locked during its snapshot");
    }
}
