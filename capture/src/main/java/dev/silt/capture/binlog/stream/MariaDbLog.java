package dev.silt.capture.binlog.stream;

import com.github.shyiko.mysql.binlog.event.Event;
import dev.silt.capture.binlog.server.Flavor;
import io.debezium.config.Configuration;
import io.debezium.config.Field;
import io.debezium.connector.binlog.BinlogEventMetadataProvider;
import io.debezium.connector.binlog.charset.BinlogCharsetRegistry;
import io.debezium.connector.mariadb.MariaDbConnector;
import io.debezium.connector.mariadb.MariaDbConnectorConfig;
import io.debezium.connector.mariadb.MariaDbDatabaseSchema;
import io.debezium.connector.mariadb.MariaDbOffsetContext;
import io.debezium.connector.mariadb.MariaDbPartition;
import io.debezium.connector.mariadb.MariaDbStreamingChangeEventSource;
import io.debezium.connector.mariadb.MariaDbTaskContext;
import io.debezium.connector.mariadb.SourceInfo;
import io.debezium.connector.mariadb.antlr.MariaDbAntlrDdlParser;
import io.debezium.connector.mariadb.jdbc.MariaDbConnection;
import io.debezium.connector.mariadb.jdbc.MariaDbConnectionConfiguration;
import io.debezium.connector.mariadb.metrics.MariaDbStreamingChangeEventSourceMetrics;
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

/** Debezium's MariaDB connector, as a {@link LogTask} runs it. */
public final class MariaDbLog extends MariaDbConnector {

    @Override
    public Class<? extends Task> taskClass() {
        return Reading.class;
    }

    /** The engine makes it by name. */
    public static final class Reading extends LogTask<MariaDbPartition, MariaDbOffsetContext, MariaDbDatabaseSchema> {
        public Reading() {
            super(Flavor.MARIADB);
        }

        @Override
        Connectors<MariaDbPartition, MariaDbOffsetContext, MariaDbDatabaseSchema> connectors(Configuration properties) {
            MariaDbConnectorConfig config = new MariaDbConnectorConfig(properties);
            return new Parts(config, new MariaDbTaskContext(properties, config));
        }

        @Override
        protected Iterable<Field> getAllConfigurationFields() {
            return MariaDbConnectorConfig.ALL_FIELDS;
        }
    }

    private record Parts(MariaDbConnectorConfig config, MariaDbTaskContext context)
            implements Connectors<MariaDbPartition, MariaDbOffsetContext, MariaDbDatabaseSchema> {

        @Override
        public Class<MariaDbConnector> connectorClass() {
            return MariaDbConnector.class;
        }

        @Override
        public MariaDbPartition partition() {
            return new MariaDbPartition(config.getLogicalName(), null);
        }

        @Override
        public MariaDbConnection connection() {
            return new MariaDbConnection(new MariaDbConnectionConfiguration(context.getRawConfig()), null);
        }

        @Override
        public DdlParser parser() {
            return new MariaDbAntlrDdlParser(
                    true,
                    false,
                    false,
                    table -> true,
                    config.getServiceRegistry().getService(BinlogCharsetRegistry.class));
        }

        @Override
        public MariaDbOffsetContext offsets(Place place) {
            return new MariaDbOffsetContext(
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
        public MariaDbDatabaseSchema schema(KnownTables known) {
            return new MariaDbDatabaseSchema(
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
        public MariaDbStreamingChangeEventSource source(
                LogRun<MariaDbPartition, MariaDbOffsetContext, MariaDbDatabaseSchema> run) {
            var metrics = new MariaDbStreamingChangeEventSourceMetrics(
                    context, run.queue, new BinlogEventMetadataProvider(), List::of, run.client);
            return new MariaDbStreamingChangeEventSource(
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
                        MariaDbPartition partition,
                        MariaDbOffsetContext offsets,
                        ChangeEventSourceContext running,
                        Event event) {
                    run.take(event, () -> super.handleEvent(partition, offsets, running, event));
                }
            };
        }
    }
}
