package dev.silt.capture.binlog.value;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How one column becomes a Connect value, from the log and from a query alike.
 *
 * @param select the expression to query, in which {@code %s} stands for the column
 * @param fromLog takes any value but null, as Debezium's row deserializers give it
 */
public record Mapping(Schema schema, String select, Reader fromQuery, Function<Object, @Nullable Object> fromLog) {

    /** Reads a column of a result whose text is not converted to another character set. */
    @FunctionalInterface
    public interface Reader {
        @Nullable
        Object read(ResultSet row, int column) throws SQLException;
    }

    /** For a column whose query gives the same bytes as the log. */
    static Mapping ofBytes(Schema schema, String select, Function<byte[], ?> decode) {
        return new Mapping(schema, select, bytes(decode), value -> decode.apply((byte[]) value));
    }

    static Reader bytes(Function<byte[], ? extends @Nullable Object> decode) {
        return (row, column) -> {
            byte[] bytes = row.getBytes(column);
            return bytes == null ? null : decode.apply(bytes);
        };
    }

    /** For a getter that gives zero in place of null. */
    static Reader nullable(Reader primitive) {
        return (row, column) -> {
            Object value = primitive.read(row, column);
            return row.wasNull() ? null : value;
        };
    }
}
