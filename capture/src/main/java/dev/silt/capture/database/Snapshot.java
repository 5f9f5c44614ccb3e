package dev.silt.capture.database;

import java.sql.SQLException;
import java.time.Instant;

/** The rows of a database at one cut through its log. One thread reads it, a table at a time. */
public interface Snapshot extends AutoCloseable {

    /** The snapshot holds exactly what this covers. The connector is sure to send a record that passes it. */
    LogMark mark();

    /** By the database's clock, which also dates its commits. */
    Instant time();

    /**
     * Throws {@link TableMoved} if this snapshot can no longer show the table truly, and a {@link UserError} if the table
     * cannot be read at all. Other tables can still be read after either.
     */
    TableRows read(SourceTable table) throws SQLException;

    /** Also ends a read that another thread has in hand. */
    @Override
    void close();
}
