package dev.silt.service.cli;

import dev.silt.capture.DatabaseServer;
import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.UUID;

/** A pipeline that replicates a database of its own. */
abstract class DatabaseWorkspace extends GraphWorkspace {
    DatabaseServer server;
    Connector.BuiltIn database;

    void open(DatabaseServer chosen) {
        server = chosen;
        database = chosen.newDatabase();
    }

    void execute(String... statements) throws SQLException {
        server.execute(database, statements);
    }

    /** @param settings more keys of the source, each after a comma */
    void replicate(String settings, String tables) throws IOException {
        Files.writeString(file, """
                name: %s
                storage: lake
                http: {port: 0}
                kafka: {bootstrap_servers: "%s"}
                sources:
                  db:
                    database: {url: "%s", user: %s, password: "%s"%s}
                replicate:
                  db:
                    tables:
                %s
                """.formatted(
                        "p"
                                + UUID.nameUUIDFromBytes(database.toString().getBytes(StandardCharsets.UTF_8))
                                        .toString()
                                        .substring(0, 8),
                        broker.address(),
                        database,
                        database.user(),
                        database.password(),
                        settings,
                        tables.indent(6)));
    }
}
