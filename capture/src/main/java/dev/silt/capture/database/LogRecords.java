package dev.silt.capture.database;

import dev.silt.core.change.TableName;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.source.SourceRecord;

/** What the records of a database's connector say about its log. */
public interface LogRecords {

    /** For a row change, truncate or schema change: equal within its transaction, also when that is sent again. */
    LogPoint pointOf(SourceRecord record);

    /**
     * For any record, heartbeats too: the offset from which the connector sends the rest of the log. If the record's
     * transaction may have more to come it is sent again whole, never in part, and no earlier one is.
     */
    Map<String, Object> resumeOffset(SourceRecord record);

    /** The tables whose rows this record, which is no row change, replaces or removes without row events. */
    Set<TableName> rewrittenBy(SourceRecord record);

    /** Whether this very object, a column's value in an update, stands for one that the database did not send again. */
    boolean isUnsent(Object value);
}
