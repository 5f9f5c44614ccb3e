package dev.silt.capture.postgres;

import dev.silt.capture.postgres.session.Sessions;
import dev.silt.capture.postgres.stream.TextConnector;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.DatabaseSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The properties of Debezium's connector and of the JDBC driver. */
final class ConnectorSettings {
    static final String MESSAGE_PREFIX = "silt";

    /** Silt chooses the tables, reads the values and keeps the place itself, so these would do nothing, or harm. */
    private static final Pattern SETTLED =
            Pattern.compile("(column|table|snapshot|publication|publish|message|replica)\\..*"
                    + "|schema\\.(in|ex)clude\\.list|(decimal|binary|hstore|interval)\\.handling\\.mode|time\\.precision\\.mode"
                    + "|money\\.fraction\\.digits|include\\.unknown\\.datatypes|converters|field\\.name\\.adjustment\\.mode"
                    + "|unavailable\\.value\\.placeholder|datatype\\.propagate\\.source\\.type|connector\\.class|plugin\\.name"
                    + "|slot\\.(name|drop\\.on\\.stop|failover|stream\\.params)|lsn\\.flush\\.mode|flush\\.lsn\\.source"
                    + "|offset\\.mismatch\\.strategy|database\\.(hostname|port|dbname|user|password)");

    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z0-9_]{1,63}");
    private static final Pattern URL_SYNTAX = Pattern.compile("[%+?/$\\\\]");

    private ConnectorSettings() {}

    static Map<String, String> connector(DatabaseSource source, Connector.BuiltIn address) {
        Map<String, String> properties = new HashMap<>();
        address.parameters().forEach((name, value) -> properties.put("driver." + name, value));
        properties.put("connector.class", TextConnector.class.getName());
        properties.put("topic.prefix", source.topicPrefix());
        properties.put("database.hostname", Sessions.host(address));
        properties.put("database.port", Integer.toString(address.port()));
        properties.put("database.dbname", address.database());
        properties.put("database.user", address.user());
        properties.put("database.password", address.password());
        properties.put("plugin.name", "pgoutput");
        properties.put("slot.name", address.slot());
        properties.put("publication.name", address.publication());
        properties.put("publication.autocreate.mode", "disabled");
        properties.put("table.ignore.builtin", "false");
        properties.put("snapshot.mode", "no_data");
        properties.put("lsn.flush.mode", "connector");
        properties.put("message.prefix.include.list", MESSAGE_PREFIX);
        // Capture tries again itself, after it has looked for a gap.
        properties.put("slot.max.retries", "0");
        // Only a status update finds that the server has gone, and a server that shuts down waits for that.
        properties.put("status.update.interval.ms", "1000");
        return properties;
    }

    /** What the connector hands to the driver, for Silt's own connections. */
    static Map<String, String> driver(DatabaseSource source, Connector.BuiltIn address) {
        Map<String, String> properties = new HashMap<>(address.parameters());
        source.properties().forEach((name, value) -> {
            if (name.startsWith("database.") || name.startsWith("driver.")) {
                properties.put(name.substring(name.indexOf('.') + 1), value);
            }
        });
        return properties;
    }

    static List<UserError> check(DatabaseSource source, Connector.BuiltIn address) {
        List<UserError> problems = new ArrayList<>();
        String subject = "The source " + source.name();
        for (String property : new TreeSet<>(source.properties().keySet())) {
            if (SETTLED.matcher(property).matches()) {
                problems.add(new UserError(
                        subject + " has the property " + property + ", which Silt settles itself for PostgreSQL",
                        "Remove it. The source's own keys choose its tables, masks, slot and publication."));
            }
        }
        if (!PLAIN_NAME.matcher(address.slot()).matches()
                || !PLAIN_NAME.matcher(address.publication()).matches()) {
            problems.add(new UserError(
                    subject + " has a slot or publication whose name Debezium cannot use",
                    "Use at most 63 lower-case letters, digits and underscores."));
        }
        if (URL_SYNTAX.matcher(address.database()).find()) {
            problems.add(new UserError(
                    subject + " has a database whose name Debezium cannot put in a URL",
                    "Rename the database, without any of % + ? / $ \\."));
        }
        return problems;
    }
}
