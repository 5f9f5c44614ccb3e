package dev.silt.capture.binlog.stream;

import static java.util.Objects.requireNonNull;

import dev.silt.capture.binlog.server.Flavor;
import io.debezium.DebeziumException;
import io.debezium.config.CommonConnectorConfig;
import io.debezium.config.Configuration;
import io.debezium.connector.base.ChangeEventQueue;
import io.debezium.connector.base.QueueProviderService;
import io.debezium.connector.binlog.BinlogConnectorConfig;
import io.debezium.connector.binlog.BinlogOffsetContext;
import io.debezium.connector.binlog.BinlogPartition;
import io.debezium.connector.binlog.BinlogSourceTask;
import io.debezium.connector.common.CdcSourceTaskContext;
import io.debezium.pipeline.ChangeEventSourceCoordinator;
import io.debezium.pipeline.DataChangeEvent;
import io.debezium.pipeline.ErrorHandler;
import io.debezium.relational.HistorizedRelationalDatabaseSchema;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Runs Debezium's streaming source for one kind of server, with a {@link Follower} before it. Debezium's own tasks
 * offer no way to do so, and begin by reading the schemas of all databases under a global lock.
 */
abstract class LogTask<
                P extends BinlogPartition,
                O extends BinlogOffsetContext<?>,
                S extends HistorizedRelationalDatabaseSchema>
        extends BinlogSourceTask<P, O> {
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
    private final Flavor flavor;
    private volatile @Nullable ChangeEventQueue<DataChangeEvent> queue;
    private volatile @Nullable ErrorHandler errors;

    LogTask(Flavor flavor) {
        this.flavor = flavor;
    }

    /** Debezium's classes for this kind of server. */
    abstract Connectors<P, O, S> connectors(Configuration configuration);

    @Override
    public CdcSourceTaskContext<? extends CommonConnectorConfig> preStart(Configuration configuration) {
        return connectors(configuration).context();
    }

    @Override
    protected ChangeEventSourceCoordinator<P, O> start(Configuration configuration) {
        Connectors<P, O, S> parts = connectors(configuration);
        BinlogConnectorConfig config = parts.config();
        registerServiceProviders(config.getServiceRegistry());
        config.getBeanRegistry().add("ConnectorConfig", config);
        P partition = parts.partition();
        Map<String, Object> start =
                requireNonNull(context.offsetStorageReader().offset(partition.getSourcePartition()));
        ChangeEventQueue<DataChangeEvent> records = new ChangeEventQueue.Builder<DataChangeEvent>()
                .pollInterval(config.getPollInterval())
                .pollDispatchInterval(config.getPollDispatchInterval())
                .maxBatchSize(config.getMaxBatchSize())
                .maxQueueSize(config.getMaxQueueSize())
                .maxQueueSizeInBytes(config.getMaxQueueSizeInBytes())
                .queueProvider(config.getServiceRegistry()
                        .tryGetService(QueueProviderService.class)
                        .getQueueProvider())
                .loggingContextSupplier(() -> parts.context().configureLoggingContext("task"))
                .build();
        queue = records;
        opened.push(records::close);
        ErrorHandler handler = new ErrorHandler(parts.connectorClass(), config, records, null);
        errors = handler;
        try {
            LogRun<P, O, S> run = new LogRun<>(flavor, parts, start, records, handler);
            opened.push(run);
            return run.start();
        } catch (SQLException failure) {
            throw new DebeziumException(failure);
        }
    }

    @Override
    public String version() {
        return io.debezium.connector.mysql.Module.version();
    }

    @Override
    protected String connectorName() {
        return flavor.scheme();
    }

    @Override
    protected List<SourceRecord> doPoll() throws InterruptedException {
        return pollRecords(queue);
    }

    @Override
    protected Optional<ErrorHandler> getErrorHandler() {
        return Optional.ofNullable(errors);
    }

    @Override
    protected void doStop() {
        while (!opened.isEmpty()) {
            Utils.closeQuietly(opened.pop(), "a part of the connector");
        }
    }
}
