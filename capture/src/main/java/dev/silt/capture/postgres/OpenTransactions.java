package dev.silt.capture.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.silt.capture.postgres.session.Sessions;
import dev.silt.capture.postgres.session.Sql;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The making of a slot, which waits for as long as the transactions that were writing when it began. */
final class OpenTransactions {
    private static final Logger LOG = LoggerFactory.getLogger(OpenTransactions.class);
    private static final int SECONDS_BETWEEN_NOTICES = 30;
    private static final String BLOCKERS =
            "SELECT DISTINCT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity WHERE application_name = 'Silt'";

    private OpenTransactions() {}

    /** An interrupt ends the wait, which it cannot do to a socket's read. The caller then closes the work's sessions. */
    static <T> T await(Sessions sessions, Callable<T> work) throws SQLException {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task, "silt-slot");
        thread.setDaemon(true);
        thread.start();
        while (true) {
            try {
                return task.get(SECONDS_BETWEEN_NOTICES, TimeUnit.SECONDS);
            } catch (TimeoutException waiting) {
                LOG.warn(
                        "A replication slot waits for the open transactions of the server processes {} (0 is a prepared one)",
                        Sql.texts(sessions.control(), BLOCKERS));
            } catch (InterruptedException interrupt) {
                Thread.currentThread().interrupt();
                throw new SQLException("Interrupted while a replication slot was made", interrupt);
            } catch (ExecutionException failure) {
                Throwables.throwIfInstanceOf(requireNonNull(failure.getCause()), SQLException.class);
                Throwables.throwIfUnchecked(failure.getCause());
                throw new IllegalStateException(failure);
            }
        }
    }
}
