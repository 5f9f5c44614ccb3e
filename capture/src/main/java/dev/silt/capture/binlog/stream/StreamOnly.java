package dev.silt.capture.binlog.stream;

import io.debezium.connector.binlog.BinlogOffsetContext;
import io.debezium.connector.binlog.BinlogPartition;
import io.debezium.connector.common.CdcSourceTaskContext;
import io.debezium.pipeline.ChangeEventSourceCoordinator;
import io.debezium.pipeline.metrics.DefaultChangeEventSourceMetricsFactory;
import io.debezium.pipeline.notification.NotificationService;
import io.debezium.pipeline.source.spi.ChangeEventSource;
import io.debezium.pipeline.source.spi.ChangeEventSourceFactory;
import io.debezium.pipeline.source.spi.DataChangeEventListener;
import io.debezium.pipeline.source.spi.SnapshotChangeEventSource;
import io.debezium.pipeline.source.spi.SnapshotProgressListener;
import io.debezium.pipeline.source.spi.StreamingChangeEventSource;
import io.debezium.pipeline.spi.Offsets;
import io.debezium.util.LoggingContext;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Debezium's coordinator without its snapshot phase, signals and notifications. */
final class StreamOnly<P extends BinlogPartition, O extends BinlogOffsetContext<?>>
        extends ChangeEventSourceCoordinator<P, O> {
    private final LogRun<P, O, ?> run;

    private record Sources<P extends BinlogPartition, O extends BinlogOffsetContext<?>>(
            StreamingChangeEventSource<P, O> stream) implements ChangeEventSourceFactory<P, O> {
        @Override
        public @Nullable SnapshotChangeEventSource<P, O> getSnapshotChangeEventSource(
                SnapshotProgressListener<P> listener, NotificationService<P, O> notifications) {
            return null;
        }

        @Override
        public StreamingChangeEventSource<P, O> getStreamingChangeEventSource() {
            return stream;
        }
    }

    StreamOnly(Connectors<P, O, ?> parts, O offsets, LogRun<P, O, ?> run, StreamingChangeEventSource<P, O> stream) {
        super(
                Offsets.of(parts.partition(), offsets),
                run.errors,
                parts.connectorClass(),
                parts.config(),
                new Sources<>(stream),
                new DefaultChangeEventSourceMetricsFactory<>(),
                run.dispatcher,
                run.schema,
                null,
                null,
                null);
        this.run = run;
    }

    /** Debezium's metrics for each row take more time than anything else on the stream's thread. */
    @Override
    protected void initStreamEvents(P partition, O offsets) throws InterruptedException {
        super.initStreamEvents(partition, offsets);
        run.dispatcher.setEventListener(DataChangeEventListener.NO_OP());
    }

    @Override
    @SuppressWarnings("rawtypes")
    protected void executeChangeEventSources(
            CdcSourceTaskContext task,
            SnapshotChangeEventSource<P, O> none,
            Offsets<P, O> offsets,
            AtomicReference<LoggingContext.PreviousContext> logging,
            ChangeEventSource.ChangeEventSourceContext context)
            throws InterruptedException {
        run.prepare(context::isRunning);
        streamEvents(context, offsets.getTheOnlyPartition(), offsets.getTheOnlyOffset());
    }
}
