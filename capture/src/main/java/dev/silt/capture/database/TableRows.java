package dev.silt.capture.database;

import java.sql.SQLException;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A table's rows, streamed in bounded memory, with the types and values that the connector gives them in a change. */
public interface TableRows extends AutoCloseable {

    /** The struct of a change's {@code after}. */
    Schema schema();

    /** The envelope's {@code source}, the same for every row. */
    Struct source();

    /** Puts the next row's values in the order of the schema's fields, or returns false. */
    boolean next(@Nullable Object[] values) throws SQLException;

    @Override
    void close() throws SQLException;
}
