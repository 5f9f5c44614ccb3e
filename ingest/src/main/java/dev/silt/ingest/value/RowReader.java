package dev.silt.ingest.value;

import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.JsonInput;
import java.io.IOException;
import org.apache.spark.sql.types.StructType;

/** Reads JSON objects as rows of one schema. */
public interface RowReader {
    StructType schema();

    /** Reads the object that the input stands on. */
    void read(JsonInput input, RowValues into) throws IOException;

    /** Reads a document that must be one object and nothing else. */
    default void read(Document document, RowValues into) throws IOException {
        try (JsonInput input = document.open()) {
            input.enterObject();
            read(input, into);
            input.requireEnd();
        }
    }

    /** The reader for message keys, which may have fields that are not columns. */
    default RowReader forKeys() {
        return this;
    }

    default RowValues newRow() {
        return new RowValues(schema().length());
    }
}
