package dev.silt.capture.postgres.stream;

import io.debezium.config.CommonConnectorConfig;
import io.debezium.config.Configuration;
import io.debezium.connector.common.CdcSourceTaskContext;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.PostgresStreamingChangeEventSource.PgConnectionSupplier;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.connection.AbstractReplicationMessageColumn;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.relational.Column;
import io.debezium.relational.CustomConverterRegistry;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Debezium asks about the table of the change in hand. To its emitter each table has one column, whose value is the
 * whole decoded row, so it reads no catalog and converts nothing.
 */
final class CurrentTable extends PostgresSchema {
    private static final String ROW = "row";
    private static final Table ONE_COLUMN = Table.editor()
            .tableId(new TableId(null, null, ROW))
            .addColumn(Column.editor().name(ROW).create())
            .create();

    private @Nullable TableSchema schema;

    @SuppressWarnings("unchecked")
    CurrentTable(PostgresConnectorConfig config, PostgresConnection catalog) {
        super(
                new CdcSourceTaskContext<>(Configuration.empty(), config, config.getCustomMetricTags()),
                catalog.getDefaultValueConverter(),
                config.getTopicNamingStrategy(CommonConnectorConfig.TOPIC_NAMING_STRATEGY),
                null,
                new CustomConverterRegistry(List.of()));
    }

    static @Nullable List<ReplicationMessage.Column> wrap(@Nullable Object @Nullable [] row) {
        return row == null
                ? null
                : List.of(new AbstractReplicationMessageColumn(ROW, PostgresType.UNKNOWN, ROW, true) {
                    @Override
                    public Object getValue(PgConnectionSupplier connection, boolean includeUnknownTypes) {
                        return row;
                    }
                });
    }

    static @Nullable Object[] unwrap(Object[] columns) {
        return (Object[]) columns[0];
    }

    void set(TableSchema current) {
        schema = current;
    }

    @Override
    public @Nullable TableSchema schemaFor(TableId id) {
        return schema;
    }

    @Override
    public Table tableFor(TableId id) {
        return ONE_COLUMN;
    }

    @Override
    protected PostgresSchema refresh(PostgresConnection connection, boolean printReplicaIdentity) {
        return this;
    }

    @Override
    public void assureNonEmptySchema() {}
}
