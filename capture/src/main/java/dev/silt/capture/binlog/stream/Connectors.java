package dev.silt.capture.binlog.stream;

import io.debezium.connector.binlog.BinlogConnectorConfig;
import io.debezium.connector.binlog.BinlogOffsetContext;
import io.debezium.connector.binlog.BinlogPartition;
import io.debezium.connector.binlog.jdbc.BinlogConnectorConnection;
import io.debezium.connector.common.CdcSourceTaskContext;
import io.debezium.pipeline.source.spi.StreamingChangeEventSource;
import io.debezium.relational.HistorizedRelationalDatabaseSchema;
import io.debezium.relational.ddl.DdlParser;
import org.apache.kafka.connect.source.SourceConnector;

/** Makes the parts of one of Debezium's two binlog connectors. */
interface Connectors<
        P extends BinlogPartition, O extends BinlogOffsetContext<?>, S extends HistorizedRelationalDatabaseSchema> {

    Class<? extends SourceConnector> connectorClass();

    BinlogConnectorConfig config();

    CdcSourceTaskContext<?> context();

    P partition();

    BinlogConnectorConnection connection();

    DdlParser parser();

    /** Gives the place's offset to every record. */
    O offsets(Place place);

    /** Answers from the known tables, and reads the history into them. */
    S schema(KnownTables known);

    /** Hands its events to the run, and sets up the run's second client like its own. */
    StreamingChangeEventSource<P, O> source(LogRun<P, O, S> run);
}
