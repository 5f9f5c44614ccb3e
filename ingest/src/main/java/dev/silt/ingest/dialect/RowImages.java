package dev.silt.ingest.dialect;

import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.JsonObject;
import dev.silt.ingest.json.Member;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a message.
 *
 * @param row the new values; for a delete the old ones
 * @param old the old values of an update, as far as the message has them
 */
public record RowImages(Document row, @Nullable Document old) {

    /** Whether the old values show that one of these columns has changed. */
    public boolean changes(List<String> columns) throws IOException {
        if (old == null || columns.isEmpty()) {
            return false;
        }
        JsonObject earlier = new JsonObject(old);
        JsonObject later = null;
        for (String column : columns) {
            Member was = earlier.get(column);
            if (was != null) {
                later = later == null ? new JsonObject(row) : later;
                Member is = later.get(column);
                if (is == null || !is.isWrittenLike(was)) {
                    return true;
                }
            }
        }
        return false;
    }

    static Document required(JsonObject message, String field) {
        Document row = message.object(field);
        if (row == null) {
            throw new BadMessage(field, "holds no row");
        }
        return row;
    }
}
