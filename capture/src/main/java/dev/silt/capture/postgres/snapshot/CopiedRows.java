package dev.silt.capture.postgres.snapshot;

import dev.silt.capture.database.TableRows;
import dev.silt.capture.postgres.session.Sql;
import dev.silt.capture.postgres.type.ColumnType;
import dev.silt.capture.postgres.type.RowType;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** The rows of a COPY in text format. It prints values as the log does, and holds one row at a time. */
final class CopiedRows implements TableRows {
    private final Connection connection;
    private final CopyOut copy;
    private final RowType row;
    private final ColumnType[] types;
    private final Schema schema;
    private final Struct source;
    private boolean ended;

    CopiedRows(Connection connection, CopyOut copy, RowType row, Struct source) {
        this.connection = connection;
        this.copy = copy;
        this.row = row;
        this.types = row.types();
        this.schema = row.valueSchema(source.getString("name"));
        this.source = source;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Struct source() {
        return source;
    }

    @Override
    public boolean next(@Nullable Object[] values) throws SQLException {
        byte[] line = ended ? null : nextLine();
        if (line == null) {
            return false;
        }
        int index = 0;
        for (int column = 0; column < types.length; column++, index++) {
            int from = index;
            while (line[index] != '\t' && line[index] != '\n' && line[index] != '\\') {
                index++;
            }
            if (line[index] == '\\' && line[index + 1] == 'N') {
                values[column] = null;
                index += 2;
                continue;
            }
            int to = index;
            for (; line[index] != '\t' && line[index] != '\n'; index++) {
                line[to++] = line[index] == '\\' ? unescape(line[++index]) : line[index];
            }
            values[column] = types[column].read(line, from, to);
        }
        return true;
    }

    private byte @Nullable [] nextLine() throws SQLException {
        byte[] line;
        try {
            line = copy.readFromCopy();
        } catch (SQLException failure) {
            throw ExportedSnapshot.explain(failure, row.table());
        }
        if (line == null) {
            ended = true;
            Sql.execute(connection, "COMMIT");
        }
        return line;
    }

    private static byte unescape(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'v' -> 0x0B;
            default -> letter;
        };
    }

    /** Only hanging up stops a COPY at once. */
    @Override
    public void close() throws SQLException {
        if (!ended) {
            connection.abort(Runnable::run);
        }
    }
}
