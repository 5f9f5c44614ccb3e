package dev.silt.capture.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a capture stands. It is stored with each of its Kafka transactions.
 *
 * @param owner the process that wrote it
 * @param phase of that process
 * @param epoch 0 before the first place in the log is taken
 * @param offsets Debezium's, by its source partition as JSON
 * @param lastNumber the highest that has been given to a transaction
 * @param transaction the latest, which a connector may send again
 */
public record Checkpoint(
        int format,
        String owner,
        Phase phase,
        long writtenMillis,
        long epoch,
        String server,
        Map<String, Map<String, Object>> offsets,
        long lastNumber,
        @Nullable Transaction transaction) {

    public static final int FORMAT = 1;
    public static final Checkpoint NONE = new Checkpoint(FORMAT, "", Phase.STOPPED, 0, 0, "", Map.of(), 0, null);

    public enum Phase {
        /** Also while it waits for a database that is down, or for a resync. */
        CONNECTING,
        STREAMING,
        STOPPED
    }

    /**
     * A source transaction.
     *
     * @param name the same when it is sent again, also by another server
     * @param counts how many of its changes have been taken, by table
     */
    public record Transaction(String name, long number, Map<String, Long> counts) {}
}
