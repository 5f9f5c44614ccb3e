package dev.silt.capture;

import dev.silt.spec.model.Connector;
import java.sql.Connection;
import java.sql.SQLException;

/** A real database server, set up for capture. A JVM has one of each kind, and each test a database of its own in it. */
public interface DatabaseServer {

    /** Makes an empty database, and a name for the slot and publication that no other has. The user may do anything. */
    Connector.BuiltIn newDatabase();

    /** As that user, with auto-commit on. */
    Connection connect(Connector.BuiltIn database) throws SQLException;

    /** Kills the server and starts it again, at the same address. */
    void restart();

    default void execute(Connector.BuiltIn database, String... statements) throws SQLException {
        try (Connection connection = connect(database);
                var statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
