package dev.silt.capture.database;

import org.apache.kafka.connect.source.SourceRecord;

/** A cut through a database's log, between two transactions. Safe from any thread. */
public interface LogMark {

    /** Whether the transaction is before the cut. */
    boolean covers(LogPoint transaction);

    /** Whether this record of any kind shows that the connector has sent all that is before the cut. */
    boolean isPassedBy(SourceRecord record);
}
