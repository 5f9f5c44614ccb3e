package dev.silt.capture.binlog;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.silt.capture.BinlogServer;
import dev.silt.capture.CaptureRig;
import dev.silt.capture.database.Bookmark;
import dev.silt.capture.database.LogMark;
import dev.silt.capture.database.Snapshot;
import dev.silt.capture.database.SourceTable;
import dev.silt.capture.database.TableRows;
import dev.silt.capture.engine.ConnectorMemory;
import dev.silt.capture.engine.LogStream;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.DatabaseSource;
import dev.silt.spec.model.Locations;
import dev.silt.spec.model.NamePattern;
import dev.silt.spec.model.TableChoice;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A database of its own with its stream and snapshots, without Kafka. It remembers its place as capture does. */
final class Probe implements ConnectorMemory, AutoCloseable {
    static final boolean MARIADB = BinlogServer.KIND == Connector.Kind.MARIADB;

    final BinlogServer server;
    final Connector.BuiltIn address;
    final List<SourceRecord> records = new CopyOnWriteArrayList<>();

    private final List<String> history = new CopyOnWriteArrayList<>();
    private BinlogDatabase database;
    private Bookmark bookmark = new Bookmark("", Map.of());
    private @Nullable LogStream stream;
    private int reported;

    Probe() {
        this(BinlogServer.shared());
    }

    Probe(BinlogServer server) {
        this.server = server;
        address = server.newDatabase();
        database = databaseOf(address, TableChoice.ALL, Map.of());
    }

    static BinlogDatabase databaseOf(Connector.BuiltIn address, TableChoice tables, Map<String, String> properties) {
        Locations nowhere = CaptureRig.source(address).locations();
        return new BinlogDatabase(
                new DatabaseSource(
                        "db", address, tables, List.of(), "", properties, "test" + address.slot(), 1, true, nowhere),
                address);
    }

    BinlogDatabase database() {
        return database;
    }

    Bookmark bookmark() {
        return bookmark;
    }

    /** For the next start. */
    void use(Connector.BuiltIn other, String... tables) {
        close();
        database = databaseOf(
                other, new TableChoice(Stream.of(tables).map(NamePattern::new).toList(), List.of()), Map.of());
    }

    void execute(String... statements) throws SQLException {
        server.execute(address, statements);
    }

    /** Makes the tables, and then streams from the end of the log. */
    void begin(String... statements) throws SQLException {
        execute(statements);
        bookmark = database.begin();
        assertThat(changes()).isEmpty();
    }

    /** Runs the statements one at a time, with the stream up to date before each. */
    List<String> slowly(String... statements) throws SQLException {
        List<String> changes = new ArrayList<>();
        for (String statement : statements) {
            execute(statement);
            changes.addAll(changes());
        }
        return changes;
    }

    /** Runs the statements while the stream is stopped, so that it meets them when the catalog has moved on. */
    List<String> behind(String... statements) throws SQLException {
        stop();
        execute(statements);
        return changes();
    }

    /** Streams up to the end of the log, and describes what is new. */
    List<String> changes() throws SQLException {
        if (stream == null) {
            assertThat(database.gapAt(bookmark)).isEmpty();
            stream = new LogStream(database.connectorProperties(), this, records::addAll);
        }
        CompletableFuture<Void> ended = stream.ended();
        LogMark mark = database.mark();
        await().atMost(CaptureRig.PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> {
            ended.getNow(null);
            return records.size() > reported && mark.isPassedBy(records.get(records.size() - 1));
        });
        List<SourceRecord> fresh = List.copyOf(records).stream().skip(reported).toList();
        reported += fresh.size();
        bookmark = new Bookmark(bookmark.server(), database.records().resumeOffset(fresh.get(fresh.size() - 1)));
        return fresh.stream().flatMap(this::describe).toList();
    }

    CompletableFuture<Void> ended() {
        return requireNonNull(stream).ended();
    }

    /** As after a crash in which this record was the last to be committed. The history is ahead of it. */
    void rewindTo(SourceRecord record) {
        stop();
        bookmark = new Bookmark(bookmark.server(), database.records().resumeOffset(record));
    }

    void resumeAt(Bookmark place) {
        stop();
        bookmark = place;
        history.clear();
    }

    List<SourceRecord> rowChanges() {
        return records.stream()
                .filter(record -> record.valueSchema().field("op") != null)
                .toList();
    }

    SourceTable table(String name) throws SQLException {
        return database.tables().stream()
                .filter(table -> table.name().table().equals(name))
                .findFirst()
                .orElseThrow();
    }

    List<String> snapshot(String name) throws SQLException {
        try (Snapshot snapshot = database.snapshot(List.of(table(name)))) {
            return rowsOf(snapshot, table(name));
        }
    }

    static List<String> rowsOf(Snapshot snapshot, SourceTable table) throws SQLException {
        try (TableRows rows = snapshot.read(table)) {
            List<String> texts = new ArrayList<>();
            @Nullable Object[] values = new Object[rows.schema().fields().size()];
            while (rows.next(values)) {
                texts.add(Arrays.deepToString(values));
            }
            return texts;
        }
    }

    static String textOf(Struct row) {
        return Arrays.deepToString(row.schema().fields().stream().map(row::get).toArray());
    }

    private Stream<String> describe(SourceRecord record) {
        Struct value = (Struct) record.value();
        if (value.schema().field("op") == null) {
            return database.records().rewrittenBy(record).stream()
                    .map(table -> "rewritten " + table.table())
                    .sorted();
        }
        String op = value.getString("op");
        Struct row = value.getStruct(op.equals("d") ? "before" : "after");
        return Stream.of(
                op + " " + value.getStruct("source").getString("table") + (row == null ? "" : " " + textOf(row)));
    }

    @Override
    public Map<String, Object> offset(Map<String, ?> partition) {
        return bookmark.offset();
    }

    @Override
    public List<String> history() {
        return List.copyOf(history);
    }

    @Override
    public void addHistory(String document) {
        history.add(document);
    }

    void stop() {
        Optional.ofNullable(stream).ifPresent(LogStream::close);
        stream = null;
        reported = records.size();
    }

    @Override
    public void close() {
        stop();
        database.close();
    }
}
