package dev.silt.capture.run;

import dev.silt.capture.store.StateTopic;
import java.sql.SQLException;

/** Takes a database's changes into a session's feeds. Only the loop's thread calls it. */
interface Driver extends AutoCloseable {

    /** Throws a {@link UserError} if the source cannot be captured as it is. */
    void start(StateTopic state) throws SQLException, InterruptedException;

    /** Whether it has taken all that the database held at the start, and no snapshot is due. */
    boolean isCaughtUp();

    /** Called after each commit. */
    void acknowledge() throws InterruptedException;

    @Override
    void close();
}
