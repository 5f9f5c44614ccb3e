package dev.silt.ingest.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.json.JsonObject;
import dev.silt.spec.model.Format;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The JSON in which a producer other than Debezium writes changes. One thread uses it. */
public interface Dialect {

    /** Null for a format that is none of them. */
    static @Nullable Dialect of(Format format) {
        return switch (format) {
            case CANAL_JSON -> new Canal();
            case MAXWELL_JSON -> new Maxwell();
            case OGG_JSON -> new GoldenGate();
            case DMS_JSON -> new Dms();
            default -> null;
        };
    }

    /** Throws {@link BadMessage} for a message that is not in this dialect. */
    Heading heading(JsonObject message, SourceRecord record) throws IOException;

    /**
     * The rows of a message that inserts, updates or deletes.
     *
     * @param columns those that the table is known to have
     */
    List<RowImages> rows(JsonObject message, Action action, StructType columns) throws IOException;

    /** The Connect schema of the rows, for a message that tells their types. */
    default @Nullable JsonNode rowSchema(JsonObject message) throws IOException {
        return null;
    }

    /** Whether an update's old values are exactly those that it changed. */
    default boolean sendsOnlyChangedOldValues() {
        return false;
    }

    /** Whether a column that an update leaves out is unchanged, and not null. */
    default boolean omitsUnchangedColumns() {
        return false;
    }
}
