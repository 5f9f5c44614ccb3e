package dev.silt.capture.binlog;

import dev.silt.capture.binlog.server.Flavor;
import dev.silt.capture.binlog.server.Position;
import dev.silt.capture.binlog.server.TableEntry;
import dev.silt.core.change.TableName;
import io.debezium.config.Configuration;
import io.debezium.connector.SnapshotRecord;
import io.debezium.connector.binlog.BinlogSourceInfo;
import io.debezium.connector.mariadb.MariaDbConnectorConfig;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import io.debezium.connector.mysql.SourceInfo;
import java.time.Instant;
import org.apache.kafka.connect.data.Struct;

/** The source blocks of a snapshot's rows, as Debezium writes them. */
record SnapshotSources(Flavor flavor, Configuration connector) {

    Struct of(TableName table, Position mark, Instant time) {
        BinlogSourceInfo source = flavor == Flavor.MYSQL
                ? new SourceInfo(new MySqlConnectorConfig(connector))
                : new io.debezium.connector.mariadb.SourceInfo(new MariaDbConnectorConfig(connector));
        source.setSnapshot(SnapshotRecord.TRUE);
        source.setBinlogPosition(mark.file(), mark.offset());
        source.setSourceTime(time);
        source.tableEvent(TableEntry.idOf(table));
        return source.struct();
    }
}
