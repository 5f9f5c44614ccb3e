package dev.silt.capture.binlog.stream;

import com.github.shyiko.mysql.binlog.event.Event;
import dev.silt.capture.binlog.server.Flavor;
import io.debezium.config.Configuration;
import io.debezium.config.Field;
import io.debezium.connector.binlog.BinlogEventMetadataProvider;
import io.debezium.connector.binlog.charset.BinlogCharsetRegistry;
import io.debezium.connector.mysql.MySqlConnector;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.connector.mysql.MySqlOffsetContext;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.connector.mysql.MySqlStreamingChangeEventSource;
import io.debezium.connector.mysql.MySqlStreamingChangeEventSourceMetrics;
import io.debezium.connector.mysql.MySqlTaskContext;
import io.debezium.connector.mysql.SourceInfo;
import io.debezium.connector.mysql.antlr.MySqlAntlrDdlParser;
import io.debezium.connector.mysql.jdbc.MySqlConnection;
import io.debezium.connector.mysql.jdbc.MySqlConnectionConfiguration;
import io.debezium.pipeline.source.snapshot.incremental.SignalBasedIncrementalSnapshotContext;
import io.debezium.pipeline.source.spi.ChangeEventSource.ChangeEventSourceContext;
import io.debezium.pipeline.spi.Offsets;
import io.debezium.pipeline.txmetadata.TransactionContext;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.util.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.connector.Task;
import org.jspecify.annotations.Nullable;

/** Debezium's MySQL connector, as a {@link LogTask} runs it. */
public final class MySqlLog extends MySqlConnector {

    @Override
    public Class<? extends Task> taskClass() {
        return Reading.class;
    }

    /** The engine makes it by name. */
    public static final class Reading extends LogTask<MySqlPartition, MySqlOffsetContext, MySqlDatabaseSchema> {
        public Reading() {
            super(Flavor.MYSQL);
        }

        @Override
        Connectors<MySqlPartition, MySqlOffsetContext, MySqlDatabaseSchema> connectors(Configuration properties) {
            MySqlConnectorConfig config = new MySqlConnectorConfig(properties);
            return new Parts(config, new MySqlTaskContext(properties, config));
        }

        @Override
        protected Iterable<Field> getAllConfigurationFields() {
            return MySqlConnectorConfig.ALL_FIELDS;
        }
    }

    private record Parts(MySqlConnectorConfig config, MySqlTaskContext context)
            implements Connectors<MySqlPartition, MySqlOffsetContext, MySqlDatabaseSchema> {

        @Override
        public Class<MySqlConnector> connectorClass() {
            return MySqlConnector.class;
        }

        @Override
        public MySqlPartition partition() {
            return new MySqlPartition(config.getLogicalName(), null);
        }

        @Override
        public MySqlConnection connection() {
            return new MySqlConnection(new MySqlConnectionConfiguration(context.getRawConfig()), null);
        }

        @Override
        public DdlParser parser() {
            return new MySqlAntlrDdlParser(
                    true,
                    false,
                    false,
                    table -> true,
                    config.getServiceRegistry().getService(BinlogCharsetRegistry.class));
        }

        @Override
        public MySqlOffsetContext offsets(Place place) {
            return new MySqlOffsetContext(
                    null,
                    false,
                    new TransactionContext(),
                    new SignalBasedIncrementalSnapshotContext<>(),
                    new SourceInfo(config)) {
                @Override
                public Map<String, ?> getOffset() {
                    return place.offset();
                }
            };
        }

        @Override
        public MySqlDatabaseSchema schema(KnownTables known) {
            return new MySqlDatabaseSchema(
                    config, null, LogRun.topicsOf(config), config.schemaNameAdjuster(), false, null, context) {
                @Override
                public @Nullable Table tableFor(TableId id) {
                    return known.tableFor(id);
                }

                @Override
                public @Nullable TableSchema schemaFor(TableId id) {
                    return known.schemaFor(id);
                }

                @Override
                public void recover(Offsets<?, ?> start) throws InterruptedException {
                    known.recover(getSchemaHistory(), start);
                }

                @Override
                public void assureNonEmptySchema() {}
            };
        }

        @Override
        public MySqlStreamingChangeEventSource source(
                LogRun<MySqlPartition, MySqlOffsetContext, MySqlDatabaseSchema> run) {
            var metrics = new MySqlStreamingChangeEventSourceMetrics(
                    context, run.queue, new BinlogEventMetadataProvider(), List::of, run.client);
            return new MySqlStreamingChangeEventSource(
                    config,
                    run.connection,
                    run.dispatcher,
                    run.errors,
                    Clock.system(),
                    context,
                    run.schema,
                    metrics,
                    null,
                    run.client) {
                {
                    configureBinaryLogClient(run.secondClient, config, new HashMap<>(), run.connection);
                    run.client.setEventDeserializer(new ChosenRows(createEventDeserializer(), run::isChosen));
                }

                @Override
                protected boolean shouldRecoverUsingGtid() {
                    return run.place.hasGtids();
                }

                @Override
                protected void handleEvent(
                        MySqlPartition partition,
                        MySqlOffsetContext offsets,
                        ChangeEventSourceContext running,
                        Event event) {
                    run.take(event, () -> super.handleEvent(partition, offsets, running, event));
                }
            };
        }
    }
}
