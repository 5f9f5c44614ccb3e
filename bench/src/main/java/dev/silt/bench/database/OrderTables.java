package dev.silt.bench.database;

import dev.silt.bench.feed.Order;
import dev.silt.bench.measure.Progress;
import dev.silt.capture.PostgresServer;
import dev.silt.spec.model.Connector;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** Tables of {@link Order} rows, with keys from zero, in a Postgres server of their own. */
final class OrderTables implements AutoCloseable {
    static final int UPDATES_PER_TRANSACTION = 100;
    private static final String COLUMNS = Order.SCHEMA
            .replace("STRING", "TEXT")
            .replace("DOUBLE", "DOUBLE PRECISION")
            .replace("TIMESTAMP", "TIMESTAMPTZ");
    private static final String ASSIGNMENTS =
            Order.COLUMNS.stream().skip(1).map(name -> name + " = ?").collect(Collectors.joining(", "));

    // No vacuum or checkpoint may start by itself, in the time of whichever side is running.
    private final PostgresServer server =
            new PostgresServer("shared_buffers=1GB", "autovacuum=off", "max_wal_size=32GB", "checkpoint_timeout=1d");
    private final Connector.BuiltIn database = server.newDatabase();
    private final Connection connection = server.connect(database);
    private final List<PreparedStatement> updates = new ArrayList<>();
    private final List<String> names;
    private final int rows;
    private final long seed;
    private final Random random;
    private int updated;

    OrderTables(List<String> names, int rows, long seed) throws SQLException, IOException {
        this.names = names;
        this.rows = rows;
        this.seed = seed;
        this.random = new Random(seed);
        Progress.say(
                "loading %,d rows into Postgres %s",
                (long) rows * names.size(), connection.getMetaData().getDatabaseProductVersion());
        connection.setAutoCommit(false);
        for (String name : names) {
            execute("CREATE TABLE %s (%s)".formatted(name, COLUMNS));
            // Frozen rows have their hint bits, which the first reader would otherwise pay for.
            copy(name + " FROM STDIN (FREEZE)", 0, rows);
            execute("ALTER TABLE %s ADD PRIMARY KEY (id)".formatted(name));
            connection.commit();
            updates.add(connection.prepareStatement("UPDATE %s SET %s WHERE id = ?".formatted(name, ASSIGNMENTS)));
        }
        settle();
    }

    Connector.BuiltIn database() {
        return database;
    }

    /** Leaves the server nothing to do later, and the tables in the cache. */
    void settle() throws SQLException {
        server.execute(database, "VACUUM (ANALYZE, DISABLE_PAGE_SKIPPING)", "CHECKPOINT");
    }

    /** One transaction, which updates uniformly random rows of all the tables. */
    void update(int count) throws SQLException {
        Set<PreparedStatement> used = new LinkedHashSet<>();
        for (int made = 0; made < count; made++) {
            PreparedStatement update = updates.get(random.nextInt(updates.size()));
            List<Object> values =
                    Order.of(seed, random.nextInt(rows), ++updated).values();
            for (int index = 1; index <= values.size(); index++) {
                update.setObject(index, values.get(index % values.size()));
            }
            update.addBatch();
            used.add(update);
        }
        for (PreparedStatement update : used) {
            update.executeBatch();
        }
        connection.commit();
    }

    /** One transaction, which adds to each table a row with this key. */
    void insertEverywhere(int key) throws SQLException, IOException {
        for (String name : names) {
            copy(name + " FROM STDIN", key, key + 1);
        }
        connection.commit();
    }

    private void copy(String target, int firstKey, int endKey) throws SQLException, IOException {
        var stream = new PGCopyOutputStream(connection.unwrap(PGConnection.class), "COPY " + target);
        try (Writer text = new BufferedWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8))) {
            for (int key = firstKey; key < endKey; key++) {
                text.write(Order.of(seed, key, 0).values().stream()
                        .map(Object::toString)
                        .collect(Collectors.joining("\t", "", "\n")));
            }
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
