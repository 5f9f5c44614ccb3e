package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TSimpleServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;

/** What {@code silt run} asks of a metastore. The catalog module tests those calls against Hive's own. */
class CatalogTest extends ClockedWorkspace {
    @Test
    void anUpdateNamesItsTablesBeforeItEnds() throws IOException, TTransportException {
        Map<String, String> places = new ConcurrentHashMap<>();
        ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        TServer server = new TSimpleServer(new TServer.Args(new TServerSocket(socket))
                .processor(new ThriftHiveMetastore.Processor<>(emptyMetastore(places))));
        new Thread(server::serve).start();
        try {
            defineWith(socket.getLocalPort());
            assertThat(silt("validate", "--connect").exits(0).out()).contains("catalog: ready");
            assertThat(places).isEmpty();
            assertThat(update().exits(0).err()).doesNotContain("metastore");
            assertThat(places)
                    .containsOnlyKeys("test.log", "test.event_log")
                    .containsEntry("test.log", "file:" + folder.resolve("lake/log"));
        } finally {
            server.stop();
        }
    }

    @Test
    void aMetastoreThatIsDownStopsNoTable() throws IOException {
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            defineWith(deaf.getLocalPort());
            assertThat(silt("validate", "--connect").exits(2).out()).contains("catalog", "cannot be used");
            assertThat(update().exits(0).err()).containsOnlyOnce("The metastore at thrift://127.0.0.1");
            assertThat(stored("log", "id")).containsExactly("1");
        }
    }

    private void defineWith(int port) throws IOException {
        defineOffline(LOG + "catalog: {uri: 'thrift://127.0.0.1:" + port + "'}");
        landRow(1);
    }

    private static ThriftHiveMetastore.Iface emptyMetastore(Map<String, String> places) {
        Class<ThriftHiveMetastore.Iface> calls = ThriftHiveMetastore.Iface.class;
        return calls.cast(Proxy.newProxyInstance(
                calls.getClassLoader(), new Class<?>[] {calls}, (self, call, arguments) -> {
                    if (arguments[0] instanceof Table made) {
                        return places.put(
                                made.getDbName() + "." + made.getTableName(),
                                made.getSd().getLocation());
                    }
                    return call.getReturnType() == Database.class ? new Database() : List.of();
                }));
    }
}
