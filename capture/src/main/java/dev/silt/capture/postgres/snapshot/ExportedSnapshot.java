package dev.silt.capture.postgres.snapshot;

import dev.silt.capture.database.LogMark;
import dev.silt.capture.database.Snapshot;
import dev.silt.capture.database.SourceTable;
import dev.silt.capture.database.TableMoved;
import dev.silt.capture.database.TableRows;
import dev.silt.capture.postgres.catalog.Relation;
import dev.silt.capture.postgres.catalog.Relations;
import dev.silt.capture.postgres.session.SessionSettings;
import dev.silt.capture.postgres.session.Sessions;
import dev.silt.capture.postgres.session.Sql;
import dev.silt.capture.postgres.stream.Commits;
import dev.silt.capture.postgres.type.ColumnType;
import dev.silt.capture.postgres.type.RowType;
import dev.silt.capture.postgres.type.TypeCatalog;
import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import io.debezium.connector.postgresql.Module;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * The snapshot of a temporary slot, which holds exactly the commits before one position in the log. An idle transaction
 * keeps it, and each table is read in a transaction of its own, so only the table in hand is locked.
 */
public final class ExportedSnapshot implements Snapshot {
    /** The catalog's tables answer as of the snapshot, and its functions as of now. */
    private static final String UNMOVED = """
            SELECT ?::regclass::oid = root
              AND heaps = CASE WHEN heaps = ARRAY[root] THEN heaps
                ELSE ARRAY(SELECT relid::oid FROM pg_partition_tree(root) WHERE isleaf ORDER BY 1) END
              AND NOT EXISTS (SELECT FROM pg_class
                WHERE oid = ANY (heaps) AND relfilenode IS DISTINCT FROM pg_relation_filenode(oid))
              AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = root AND attnum > 0 AND attname IS DISTINCT FROM
                (pg_identify_object_as_address('pg_class'::regclass, root, attnum)).object_names[3] AND NOT attisdropped)
            FROM (SELECT ?::bigint::oid AS root, ?::bigint[]::oid[] AS heaps) given""";

    private final Sessions sessions;
    private final PostgresConnectorConfig config;
    private final long position;
    private final View view;
    private final int moneyScale;
    private @Nullable Connection reader;

    private record View(String name, String transactions, long micros) {}

    /** Waits for the end of the transactions that are writing now. Closing it closes the sessions. */
    public ExportedSnapshot(Sessions sessions, PostgresConnectorConfig config) throws SQLException {
        this.sessions = sessions;
        this.config = config;
        Connection keeper = sessions.open();
        moneyScale = SessionSettings.moneyScale(keeper);
        String slot = "silt_snapshot_" + UUID.randomUUID().toString().replace("-", "");
        try (Connection replication = sessions.openReplication();
                Statement statement = replication.createStatement()) {
            try (ResultSet made = statement.executeQuery(
                    "CREATE_REPLICATION_SLOT " + slot + " TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT")) {
                made.next();
                position = Sql.lsn(made.getString("consistent_point"));
                enter(keeper, made.getString("snapshot_name"));
            }
            statement.execute("DROP_REPLICATION_SLOT " + slot);
        }
        view = Sql.row(keeper, View.class, """
                SELECT pg_export_snapshot() AS name, pg_current_snapshot()::text AS transactions,
                  (extract(epoch FROM clock_timestamp()) * 1000000)::bigint AS micros""").orElseThrow();
    }

    @Override
    public LogMark mark() {
        return Commits.mark(position, Visibility.parse(view.transactions()));
    }

    @Override
    public Instant time() {
        return Instant.EPOCH.plus(view.micros(), ChronoUnit.MICROS);
    }

    @Override
    public TableRows read(SourceTable table) throws SQLException {
        if (reader == null || reader.isClosed()) {
            reader = sessions.open();
            SessionSettings.limitLockWaits(reader);
        }
        Connection connection = reader;
        enter(connection, view.name());
        try {
            return copy(connection, table.name());
        } catch (SQLException failure) {
            connection.close();
            throw explain(failure, table.name());
        } catch (TableMoved moved) {
            connection.close();
            throw moved;
        }
    }

    private TableRows copy(Connection connection, TableName name) throws SQLException {
        Relation table = Relations.find(connection, name).orElseThrow(() -> new TableMoved(name));
        String from = (table.partitioned() ? "" : "ONLY ") + Sql.quote(name);
        Sql.execute(connection, "LOCK " + from + " IN ACCESS SHARE MODE");
        // A table that was rewritten or truncated before the lock would read as empty.
        long[] heaps = table.heaps().stream().mapToLong(Relation.Heap::oid).toArray();
        if (!"t".equals(Sql.text(connection, UNMOVED, Sql.quote(name), table.oid(), heaps))) {
            throw new TableMoved(name);
        }
        TypeCatalog types = new TypeCatalog(connection, moneyScale);
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        for (Relation.Attribute column : table.logged()) {
            columns.put(column.name(), types.of(column.type(), column.modifier(), column.dimensions()));
        }
        String list = columns.keySet().stream().map(Sql::quote).collect(Collectors.joining(", "));
        String rows =
                table.partitioned() ? "(SELECT " + list + " FROM " + from + ")" : Sql.quote(name) + " (" + list + ")";
        CopyOut copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY " + rows + " TO STDOUT");
        return new CopiedRows(connection, copy, new RowType(name, columns), source(name));
    }

    private Struct source(TableName table) {
        return new Struct(config.getSourceInfoStructMaker().schema())
                .put("version", Module.version())
                .put("connector", Module.name())
                .put("name", config.getLogicalName())
                .put("ts_ms", view.micros() / 1000)
                .put("ts_us", view.micros())
                .put("ts_ns", view.micros() * 1000)
                .put("snapshot", "true")
                .put("db", config.getJdbcConfig().getDatabase())
                .put("sequence", "[null,\"" + position + "\"]")
                .put("schema", table.schema())
                .put("table", table.table())
                .put("lsn", position);
    }

    private static void enter(Connection connection, String snapshot) throws SQLException {
        Sql.execute(
                connection,
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET TRANSACTION SNAPSHOT '" + snapshot + "'");
    }

    /** Throws what concerns this table alone, and returns the failure if it is an outage. */
    static SQLException explain(SQLException failure, TableName table) {
        if (Sql.hasState(failure, "42P01", "3F000", "42703", "42809", "55P03", "40P01")) {
            throw new TableMoved(table);
        }
        if (Sql.hasState(failure, "42501", "22", "54", "XX")) {
            throw new UserError(
                    table + " cannot be read: " + Sql.firstLine(failure),
                    "Mend that, so that the source's user can run: COPY (TABLE " + Sql.quote(table) + ") TO STDOUT;");
        }
        return failure;
    }

    @Override
    public void close() {
        sessions.close();
    }
}
