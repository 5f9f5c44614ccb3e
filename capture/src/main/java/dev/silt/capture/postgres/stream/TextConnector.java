package dev.silt.capture.postgres.stream;

import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.jdbc.JdbcConnection;
import java.sql.SQLException;
import org.apache.commons.lang3.reflect.FieldUtils;

/**
 * Debezium's connector, with rows read by {@link RowDecoder}. Debezium's own decoder parses a value before any custom
 * converter sees it, by the type that its column has today: that loses digits, and what it cannot parse stops every table.
 * It has no setting for another decoder, so two of its private fields are set here.
 */
public final class TextConnector extends PostgresConnector {

    @Override
    public Class<Task> taskClass() {
        return Task.class;
    }

    /** The engine makes it by its class. */
    public static final class Task extends PostgresConnectorTask {

        @Override
        protected ReplicationConnection buildReplicationConnection(
                PostgresConnection catalog, PostgresSchema unused, PostgresConnectorConfig config) throws SQLException {
            CurrentTable schema = new CurrentTable(config, catalog);
            ReplicationConnection stream = super.buildReplicationConnection(catalog, schema, config);
            RowDecoder decoder =
                    new RowDecoder(new MessageDecoderContext(config, schema), catalog, (JdbcConnection) stream);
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
