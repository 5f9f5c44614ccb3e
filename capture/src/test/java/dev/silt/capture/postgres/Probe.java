package dev.silt.capture.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.PostgresServer;
import dev.silt.capture.database.Bookmark;
import dev.silt.capture.database.LogMark;
import dev.silt.capture.database.Snapshot;
import dev.silt.capture.database.SourceTable;
import dev.silt.capture.database.TableRows;
import dev.silt.capture.engine.ConnectorMemory;
import dev.silt.capture.engine.LogStream;
import dev.silt.capture.postgres.session.Sql;
import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.DatabaseSource;
import dev.silt.spec.model.TableChoice;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A new database on a real server, with the class under test and its connector. */
final class Probe implements AutoCloseable {
    final PostgresServer server;
    final Connector.BuiltIn address;
    final PostgresDatabase database;
    private final Deque<SourceRecord> received = new ConcurrentLinkedDeque<>();
    private @Nullable LogStream stream;

    Probe(String... statements) throws SQLException {
        this(PostgresServer.shared(), statements);
    }

    Probe(PostgresServer server, String... statements) throws SQLException {
        this.server = server;
        address = server.newDatabase();
        database = new PostgresDatabase(source(address, Map.of()), address);
        execute(statements);
    }

    static DatabaseSource source(Connector.BuiltIn address, Map<String, String> properties) {
        return new DatabaseSource(
                "shop", address, TableChoice.ALL, List.of(), "", properties, address.slot(), 1 << 30, true, null);
    }

    /** The same database, as another user sees it. */
    PostgresDatabase as(String user, String password) {
        Connector.BuiltIn other = new Connector.BuiltIn(
                address.kind(),
                address.host(),
                address.port(),
                address.database(),
                Map.of(),
                user,
                password,
                address.slot(),
                address.publication());
        return new PostgresDatabase(source(other, Map.of()), other);
    }

    void execute(String... statements) throws SQLException {
        server.execute(address, statements);
    }

    Connection connect() throws SQLException {
        return server.connect(address);
    }

    List<String> query(String sql) throws SQLException {
        try (Connection connection = connect()) {
            return Sql.texts(connection, sql);
        }
    }

    SourceTable table(String name) throws SQLException {
        return database.tables().stream()
                .filter(table -> table.name().table().equals(name))
                .findFirst()
                .orElseThrow();
    }

    Map<TableName, UserError> publish() throws SQLException {
        return database.publish(database.tables().stream()
                .filter(table -> table.obstacle() == null)
                .toList());
    }

    Bookmark begin() throws SQLException {
        assertThat(publish()).isEmpty();
        return database.begin();
    }

    void stream(Bookmark from) {
        stream(from, database);
    }

    void stream(Bookmark from, PostgresDatabase reader) {
        stop();
        received.clear();
        ConnectorMemory memory = new ConnectorMemory() {
            @Override
            public Map<String, Object> offset(Map<String, ?> partition) {
                return from.offset();
            }

            @Override
            public List<String> history() {
                return List.of();
            }

            @Override
            public void addHistory(String document) {
                throw new AssertionError("Postgres has no schema history");
            }
        };
        stream = new LogStream(reader.connectorProperties(), memory, received::addAll);
    }

    /** The row changes and truncates since the last call, up to now. */
    List<SourceRecord> changes() throws SQLException {
        return changes(database.mark());
    }

    List<SourceRecord> changes(LogMark mark) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> {
                    stream.ended().getNow(null);
                    return received.stream().anyMatch(mark::isPassedBy);
                });
        List<SourceRecord> changes = new ArrayList<>();
        while (!mark.isPassedBy(received.getFirst())) {
            SourceRecord record = received.removeFirst();
            if (record.valueSchema().field("after") != null) {
                changes.add(record);
            }
        }
        return changes;
    }

    static Struct part(SourceRecord record, String name) {
        return ((Struct) record.value()).getStruct(name);
    }

    List<List<Object>> rows(Snapshot snapshot, SourceTable table) throws SQLException {
        try (TableRows rows = snapshot.read(table)) {
            List<List<Object>> all = new ArrayList<>();
            Object[] values = new Object[rows.schema().fields().size()];
            while (rows.next(values)) {
                all.add(Arrays.asList(values.clone()));
            }
            return all;
        }
    }

    void stop() {
        if (stream != null) {
            stream.close();
            stream = null;
        }
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .until(() -> query("SELECT 1 FROM pg_replication_slots WHERE active AND database = current_database()")
                        .isEmpty());
    }

    @Override
    public void close() throws SQLException {
        stop();
        database.teardown();
        database.close();
    }
}
