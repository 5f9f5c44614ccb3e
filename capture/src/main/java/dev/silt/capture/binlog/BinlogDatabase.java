package dev.silt.capture.binlog;

import dev.silt.capture.binlog.server.Catalog;
import dev.silt.capture.binlog.server.Choice;
import dev.silt.capture.binlog.server.ServerSession;
import dev.silt.capture.database.Bookmark;
import dev.silt.capture.database.Database;
import dev.silt.capture.database.LogMark;
import dev.silt.capture.database.LogRecords;
import dev.silt.capture.database.Snapshot;
import dev.silt.capture.database.SourceTable;
import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.DatabaseSource;
import io.debezium.config.Configuration;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** MySQL or MariaDB. The log carries every table whether Silt reads it or not, so Silt makes and writes nothing there. */
public final class BinlogDatabase implements Database {
    private final DatabaseSource source;
    private final Connector.BuiltIn address;
    private final Choice choice;
    private final Configuration connector;
    private final BinlogRecords records;
    private final Cascades cascades = new Cascades();
    private @Nullable ServerSession session;

    private interface Work<T> {
        T with(ServerSession session) throws SQLException;
    }

    public BinlogDatabase(DatabaseSource source, Connector.BuiltIn address) {
        this.source = source;
        this.address = address;
        choice = new Choice(address.database(), source.tables());
        Map<String, String> properties = connectorProperties();
        properties.putAll(source.properties());
        connector = Configuration.from(properties);
        records = new BinlogRecords(source.topicPrefix());
    }

    @Override
    public List<UserError> check() throws SQLException {
        List<UserError> problems = new ArrayList<>(ConnectorSettings.refusals(source));
        try {
            problems.addAll(ask(server -> ServerCheck.of(server, address, choice)));
        } catch (UserError refused) {
            problems.add(refused);
        }
        return problems;
    }

    @Override
    public List<SourceTable> tables() throws SQLException {
        return ask(server -> TableCheck.of(server, new Catalog(server).chosen(choice), cascades));
    }

    @Override
    public Map<TableName, UserError> publish(List<SourceTable> tables) {
        return Map.of();
    }

    @Override
    public Bookmark begin() throws SQLException {
        return ask(server -> new LogContinuity(server).end());
    }

    @Override
    public Optional<String> gapAt(Bookmark bookmark) throws SQLException {
        return ask(server -> new LogContinuity(server).gapAt(bookmark.offset()));
    }

    @Override
    public Map<String, String> connectorProperties() {
        return ConnectorSettings.of(source, address, choice);
    }

    @Override
    public LogRecords records() {
        return records;
    }

    @Override
    public LogMark mark() throws SQLException {
        return ask(ServerSession::endOfLog);
    }

    @Override
    public Snapshot snapshot(List<SourceTable> tables) throws SQLException {
        ServerSession own = connect();
        try {
            BinlogSnapshot snapshot = new BinlogSnapshot(
                    own, this::connect, choice, tables, new SnapshotSources(own.flavor(), connector));
            records.noteSnapshot(snapshot.mark());
            return snapshot;
        } catch (SQLException | RuntimeException failure) {
            own.close();
            throw failure;
        }
    }

    /** The server's own heartbeats carry the end of the log. */
    @Override
    public void heartbeat() {}

    @Override
    public long retainedBytes(Bookmark bookmark) throws SQLException {
        return ask(server -> new LogContinuity(server).bytesAfter(bookmark.offset()));
    }

    @Override
    public Map<TableName, Long> estimateRows() throws SQLException {
        return ask(
                        server -> server.rows(
                                "SELECT TABLE_SCHEMA, TABLE_NAME, COALESCE(TABLE_ROWS, 0) FROM information_schema.TABLES"
                                        + " WHERE TABLE_TYPE <> 'VIEW' AND TABLE_SCHEMA NOT IN ('information_schema', 'performance_schema')"))
                .stream()
                .collect(Collectors.toMap(
                        row -> new TableName(row.get(0), row.get(1)), row -> Long.valueOf(row.get(2)), Math::max));
    }

    @Override
    public List<String> teardown() {
        return List.of();
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
            session = null;
        }
    }

    private ServerSession connect() throws SQLException {
        return Refusals.connect(address, connector);
    }

    private <T> T ask(Work<T> work) throws SQLException {
        if (session == null) {
            session = connect();
        }
        try {
            return work.with(session);
        } catch (SQLException failure) {
            close();
            throw failure;
        }
    }
}
