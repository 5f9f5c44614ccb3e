package dev.silt.capture.postgres.stream;

import static java.util.Objects.requireNonNull;

import dev.silt.capture.postgres.catalog.Relation;
import dev.silt.capture.postgres.catalog.Relations;
import dev.silt.capture.postgres.session.SessionSettings;
import dev.silt.capture.postgres.type.ColumnType;
import dev.silt.capture.postgres.type.RowType;
import dev.silt.capture.postgres.type.TypeCatalog;
import dev.silt.core.change.TableName;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.connector.postgresql.connection.ReplicationMessage.Operation;
import io.debezium.connector.postgresql.connection.ReplicationStream.ReplicationMessageProcessor;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputMessageDecoder;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputReplicationMessage;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.jdbc.JdbcConnectionException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/** Reads pgoutput's messages about tables and rows, by the types that they had then. Debezium reads the others. */
final class RowDecoder extends PgOutputMessageDecoder {
    private final MessageDecoderContext context;
    private final PostgresConnection catalog;
    private final JdbcConnection replication;
    private final Runnable onStart;
    private final Map<Integer, LoggedTable> tables = new HashMap<>();
    private @Nullable TypeCatalog types;
    private @Nullable ReplicationMessage transaction;

    RowDecoder(
            MessageDecoderContext context, PostgresConnection catalog, JdbcConnection replication, Runnable onStart) {
        super(context, catalog);
        this.onStart = onStart;
        this.context = context;
        this.catalog = catalog;
        this.replication = replication;
    }

    /** Called just before each start of the stream, whose values are printed by the settings of its session. */
    @Override
    public ChainedLogicalStreamBuilder defaultOptions(
            ChainedLogicalStreamBuilder stream, Function<Integer, Boolean> hasVersion) {
        try {
            SessionSettings.fix(replication.connection());
            SessionSettings.fix(catalog.connection());
            types = new TypeCatalog(catalog.connection(), SessionSettings.moneyScale(replication.connection()));
        } catch (SQLException failure) {
            throw new JdbcConnectionException(failure);
        }
        onStart.run();
        return super.defaultOptions(stream, hasVersion);
    }

    /** Debezium would take another program's message outside a transaction for a commit. Nothing else is skipped. */
    @Override
    public boolean shouldMessageBeSkipped(ByteBuffer message, Lsn received, Lsn start, WalPositionLocator locator) {
        return message.get(message.position()) == 'M' && message.get(message.position() + 1) == 0;
    }

    @Override
    public void processNotEmptyMessage(ByteBuffer message, ReplicationMessageProcessor processor, TypeRegistry registry)
            throws SQLException, InterruptedException {
        switch (message.get()) {
            case 'I' -> change(Operation.INSERT, message, processor);
            case 'U' -> change(Operation.UPDATE, message, processor);
            case 'D' -> change(Operation.DELETE, message, processor);
            case 'T' -> truncate(message, processor);
            case 'R' -> relation(message);
            case 'Y' -> type(message);
            default ->
                super.processNotEmptyMessage(
                        message.position(message.position() - 1),
                        decoded -> {
                            if (decoded.getOperation() == Operation.BEGIN) {
                                transaction = decoded;
                            }
                            processor.process(decoded);
                        },
                        registry);
        }
    }

    private void change(Operation operation, ByteBuffer message, ReplicationMessageProcessor processor)
            throws SQLException, InterruptedException {
        LoggedTable table = requireNonNull(tables.get(message.getInt()));
        Object[] before = null;
        Object[] after = null;
        while (message.hasRemaining()) {
            if (message.get() == 'N') {
                after = table.read(message, before);
            } else {
                before = table.read(message, null);
            }
        }
        processor.process(event(operation, table, before, after));
    }

    private void truncate(ByteBuffer message, ReplicationMessageProcessor processor)
            throws SQLException, InterruptedException {
        int count = message.getInt();
        message.get(); // CASCADE and RESTART IDENTITY
        for (int index = 0; index < count; index++) {
            processor.process(event(Operation.TRUNCATE, requireNonNull(tables.get(message.getInt())), null, null));
        }
    }

    private ReplicationMessage event(
            Operation operation,
            LoggedTable table,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after) {
        ((CurrentTable) context.getSchema()).set(table.schema());
        ReplicationMessage begin = requireNonNull(transaction);
        return new PgOutputReplicationMessage(
                operation,
                table.quotedName(),
                begin.getCommitTime(),
                begin.getTransactionId().getAsLong(),
                CurrentTable.wrap(before),
                CurrentTable.wrap(after));
    }

    /** The message lacks an array's dimensions, and any key but a default replica identity. The catalog has those. */
    private void relation(ByteBuffer message) throws SQLException {
        int oid = message.getInt();
        TableName name = new TableName(string(message), string(message));
        byte replicaIdentity = message.get();
        Optional<Relation> today = Relations.outline(catalog.connection(), Integer.toUnsignedLong(oid));
        Map<String, Integer> dimensions = new HashMap<>();
        today.ifPresent(
                table -> table.attributes().forEach(column -> dimensions.put(column.name(), column.dimensions())));
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        List<String> identity = new ArrayList<>();
        for (int remaining = message.getShort(); remaining > 0; remaining--) {
            boolean identifies = message.get() == 1 && replicaIdentity != 'f';
            String column = string(message);
            long type = Integer.toUnsignedLong(message.getInt());
            columns.put(column, requireNonNull(types).of(type, message.getInt(), dimensions.getOrDefault(column, 0)));
            if (identifies) {
                identity.add(column);
            }
        }
        List<String> key = replicaIdentity == 'd' && !identity.isEmpty()
                ? identity
                : today.map(Relation::key).filter(columns.keySet()::containsAll).orElse(identity);
        tables.put(oid, new LoggedTable(new RowType(name, columns), key, context.getConfig()));
    }

    private void type(ByteBuffer message) throws SQLException {
        long oid = Integer.toUnsignedLong(message.getInt());
        string(message); // its schema
        requireNonNull(types).learn(oid, string(message));
    }

    private static String string(ByteBuffer message) {
        int length = 0;
        while (message.get(message.position() + length) != 0) {
            length++;
        }
        byte[] terminated = new byte[length + 1];
        message.get(terminated);
        return new String(terminated, 0, length, StandardCharsets.UTF_8);
    }
}
