package dev.silt.ingest.broker;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** How the embedded broker differs from Kafka's defaults. */
final class BrokerProperties {
    static final int NODE_ID = 1;
    static final String HOST = "127.0.0.1";
    static final String CONTROLLER_LISTENER = "CONTROLLER";

    /** With one replica, only the disk makes an acknowledged write durable. */
    private static final Map<String, String> DURABLE = Map.of(
            "log.flush.interval.messages", "1",
            "log.retention.ms", "-1",
            "message.max.bytes", Integer.toString(32 << 20));

    private static final Map<String, String> SINGLE_NODE = Map.of(
            "offsets.topic.replication.factor", "1",
            "offsets.topic.num.partitions", "1",
            "transaction.state.log.replication.factor", "1",
            "transaction.state.log.min.isr", "1",
            "transaction.state.log.num.partitions", "1",
            "share.coordinator.state.topic.replication.factor", "1",
            "share.coordinator.state.topic.min.isr", "1",
            "group.initial.rebalance.delay.ms", "0");

    private static final Map<String, String> SMALL = Map.of(
            "log.cleaner.dedupe.buffer.size", Integer.toString(4 << 20),
            "num.network.threads", "2",
            "num.io.threads", "4",
            "background.threads", "2",
            "group.coordinator.threads", "1",
            "socket.send.buffer.bytes", "-1",
            "socket.receive.buffer.bytes", "-1");

    /** Starting and stopping wait for heartbeats, and a start after a crash for the old session to lapse. */
    private static final Map<String, String> QUICK = Map.of(
            "broker.heartbeat.interval.ms", "250",
            "broker.session.timeout.ms", "5000");

    private BrokerProperties() {}

    static Properties of(Path logs, int port, int controllerPort) {
        Properties properties = new Properties();
        List.of(DURABLE, SINGLE_NODE, SMALL, QUICK).forEach(properties::putAll);
        properties.putAll(Map.of(
                "process.roles",
                "broker,controller",
                "node.id",
                Integer.toString(NODE_ID),
                "log.dirs",
                logs.toString(),
                "listeners",
                "CLIENT://" + address(port) + "," + CONTROLLER_LISTENER + "://" + address(controllerPort),
                "listener.security.protocol.map",
                "CLIENT:PLAINTEXT," + CONTROLLER_LISTENER + ":PLAINTEXT",
                "inter.broker.listener.name",
                "CLIENT",
                "controller.listener.names",
                CONTROLLER_LISTENER,
                "controller.quorum.voters",
                NODE_ID + "@" + address(controllerPort)));
        return properties;
    }

    static String address(int port) {
        return HOST + ":" + port;
    }
}
