package dev.silt.capture.postgres.session;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.silt.core.change.TableName;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.postgresql.replication.LogSequenceNumber;

/** Statements, and queries whose rows are read into records. */
public final class Sql {
    private static final ObjectMapper JSON = new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private Sql() {}

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** The first column of each row. */
    public static List<String> texts(Connection connection, String query, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            List<String> texts = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    texts.add(rows.getString(1));
                }
            }
            return texts;
        }
    }

    public static String text(Connection connection, String query, Object... parameters) throws SQLException {
        return texts(connection, query, parameters).get(0);
    }

    /** A column that this version of the server lacks leaves its component at null, zero or false. */
    public static <T> List<T> rows(Connection connection, Class<T> type, String query, Object... parameters)
            throws SQLException {
        List<T> rows = new ArrayList<>();
        for (String row : texts(connection, "SELECT to_json(found) FROM (" + query + ") found", parameters)) {
            try {
                rows.add(JSON.readValue(row, type));
            } catch (JsonProcessingException mismatch) {
                throw new UncheckedIOException(mismatch);
            }
        }
        return rows;
    }

    public static <T> Optional<T> row(Connection connection, Class<T> type, String query, Object... parameters)
            throws SQLException {
        return rows(connection, type, query, parameters).stream().findFirst();
    }

    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.table());
    }

    public static long lsn(String text) {
        return LogSequenceNumber.valueOf(text).asLong();
    }

    public static String lsn(long position) {
        return LogSequenceNumber.valueOf(position).asString();
    }

    /** Whether the failure's SQLSTATE begins with one of these. */
    public static boolean hasState(SQLException failure, String... states) {
        return Stream.of(states).anyMatch(String.valueOf(failure.getSQLState())::startsWith);
    }

    public static String firstLine(SQLException failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^(ERROR|FATAL): ", "");
    }
}
