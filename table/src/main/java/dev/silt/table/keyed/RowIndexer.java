package dev.silt.table.keyed;

import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Tells from a stored row alone what the index holds for it, so that the index can always be made again. */
public interface RowIndexer {

    /** Changes whenever entries made before would be misread. */
    String fingerprint();

    /** The columns of the rows that {@link #index} takes. */
    StructType schema();

    IndexedRow index(InternalRow row);

    /** Texts, by name, that a later indexer needs to read the entries of this one. */
    default Map<String, String> memos() {
        return Map.of();
    }
}
