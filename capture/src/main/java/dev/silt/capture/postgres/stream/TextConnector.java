package dev.silt.capture.postgres.stream;

import io.debezium.config.Configuration;
import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresOffsetContext;
import io.debezium.connector.postgresql.PostgresPartition;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.pipeline.ChangeEventSourceCoordinator;
import io.debezium.pipeline.EventDispatcher;
import io.debezium.pipeline.source.spi.DataChangeEventListener;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.reflect.FieldUtils;

/**
 * Debezium's connector, with rows read by {@link RowDecoder}. Debezium's own decoder parses a value before any custom
 * converter sees it, by the type that its column has today: that loses digits, and what it cannot parse stops every table.
 * It has no setting for another decoder, so some of its private fields are used here.
 */
public final class TextConnector extends PostgresConnector {

    @Override
    public Class<Task> taskClass() {
        return Task.class;
    }

    /** The engine makes it by its class. */
    public static final class Task extends PostgresConnectorTask {
        private final CompletableFuture<Void> streaming = new CompletableFuture<>();

        /** Debezium's metrics for each row take a quarter of the stream's thread. It turns them on just before streaming. */
        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public ChangeEventSourceCoordinator<PostgresPartition, PostgresOffsetContext> start(Configuration config) {
            var started = super.start(config);
            try {
                var dispatcher = (EventDispatcher<?, ?>) FieldUtils.readField(started, "eventDispatcher", true);
                streaming.thenRun(() -> dispatcher.setEventListener(DataChangeEventListener.NO_OP()));
            } catch (IllegalAccessException closed) {
                throw new IllegalStateException(closed);
            }
            return started;
        }

        @Override
        protected ReplicationConnection buildReplicationConnection(
                PostgresConnection catalog, PostgresSchema unused, PostgresConnectorConfig config) throws SQLException {
            CurrentTable schema = new CurrentTable(config, catalog);
            ReplicationConnection stream = super.buildReplicationConnection(catalog, schema, config);
            RowDecoder decoder = new RowDecoder(
                    new MessageDecoderContext(config, schema),
                    catalog,
                    (JdbcConnection) stream,
                    () -> streaming.complete(null));
            try {
                FieldUtils.writeField(this, "schema", schema, true);
                FieldUtils.writeField(stream, "messageDecoder", decoder, true);
            } catch (IllegalAccessException closed) {
                throw new IllegalStateException(closed);
            }
            return stream;
        }
    }
}
