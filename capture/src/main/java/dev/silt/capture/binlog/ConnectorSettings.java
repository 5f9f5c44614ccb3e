package dev.silt.capture.binlog;

import dev.silt.capture.binlog.server.Choice;
import dev.silt.capture.binlog.server.Flavor;
import dev.silt.capture.binlog.stream.MariaDbLog;
import dev.silt.capture.binlog.stream.MySqlLog;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.DatabaseSource;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** The properties of a source's connector. */
final class ConnectorSettings {
    private static final Map<String, String> STREAM = Map.of(
            "snapshot.mode", "no_data",
            // Only this mode tells a zero date from null, and survives an impossible one.
            "time.precision.mode", "structured",
            // A client that reconnects by itself resumes within a transaction. The interval still paces heartbeats.
            "connect.keep.alive", "false",
            "connect.keep.alive.interval.ms", "250",
            "heartbeat.interval.ms", "100",
            // The server must not hang up while Kafka holds the stream back.
            "binlog.net.write.timeout", "86400");

    /** They would be ignored, since Silt reads definitions and values itself, or would break the stream. */
    private static final Pattern REFUSED =
            Pattern.compile("(column|table|snapshot|signal|converters|gtid|message\\.key|ddl"
                    + "|schema\\.history|connect\\.keep\\.alive|time\\.precision|database\\.(in|ex)clude|binlog\\.buffer"
                    + "|enable\\.time|[a-z.]*\\.handling\\.mode)(\\..*)?");

    private ConnectorSettings() {}

    static Map<String, String> of(DatabaseSource source, Connector.BuiltIn address, Choice choice) {
        boolean mariaDb = Flavor.of(address.kind()) == Flavor.MARIADB;
        Map<String, String> properties = new HashMap<>(STREAM);
        properties.putAll(choice.asProperties());
        properties.put("connector.class", (mariaDb ? MariaDbLog.class : MySqlLog.class).getName());
        properties.put("topic.prefix", source.topicPrefix());
        properties.put("database.hostname", address.host());
        properties.put("database.port", Integer.toString(address.port()));
        properties.put("database.user", address.user());
        properties.put("database.password", address.password());
        properties.put("database.server.id", Long.toString(serverId(source.topicPrefix())));
        // No time passes through the driver, which fails on the zones that it does not know.
        properties.put(mariaDb ? "driver.timezone" : "driver.connectionTimeZone", mariaDb ? "disable" : "UTC");
        address.parameters()
                .forEach((name, value) ->
                        properties.put(name.equals("sslMode") ? "database.ssl.mode" : "driver." + name, value));
        return properties;
    }

    static List<UserError> refusals(DatabaseSource source) {
        return source.properties().keySet().stream()
                .filter(REFUSED.asMatchPredicate())
                .sorted()
                .map(name -> new UserError(
                        "Source " + source.name() + " sets the property " + name
                                + ", which Silt decides itself for this database",
                        "Remove it. Tables are chosen with 'tables', and columns are hidden with 'mask'."))
                .toList();
    }

    /** A server ends the stream of a replica when another comes with its id. Real servers seldom have one this high. */
    private static long serverId(String topicPrefix) {
        CRC32 hash = new CRC32();
        hash.update(topicPrefix.getBytes(StandardCharsets.UTF_8));
        return (1L << 30) | (hash.getValue() >> 2);
    }
}
