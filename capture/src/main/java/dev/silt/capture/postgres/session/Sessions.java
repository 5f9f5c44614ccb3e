package dev.silt.capture.postgres.session;

import static java.util.Objects.requireNonNull;

import dev.silt.core.error.UserError;
import dev.silt.spec.model.Connector;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Silt's own connections to one database. Closing them, from any thread, also ends what they are waiting for. */
public final class Sessions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
    private static final int CONTROL_TIMEOUT_MILLIS = 60_000;

    private final Connector.BuiltIn address;
    private final Map<String, String> driverProperties;
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();
    private @Nullable Connection control;
    private volatile boolean closed;

    public Sessions(Connector.BuiltIn address, Map<String, String> driverProperties) {
        this.address = address;
        this.driverProperties = driverProperties;
    }

    /** As a URL spells it. */
    public static String host(Connector.BuiltIn address) {
        return address.host().contains(":") && !address.host().startsWith("[")
                ? "[" + address.host() + "]"
                : address.host();
    }

    /** Others to the same database, which are closed apart from these. */
    public Sessions others() {
        return new Sessions(address, driverProperties);
    }

    /** The one for short statements, which stays open. The driver closes it when it breaks. */
    public Connection control() throws SQLException {
        if (control == null || control.isClosed()) {
            control = open();
            control.setNetworkTimeout(Runnable::run, CONTROL_TIMEOUT_MILLIS);
            SessionSettings.limitLockWaits(control);
        }
        return control;
    }

    /** One without any timeout, for the caller to close. */
    public Connection open() throws SQLException {
        return connect(Map.of());
    }

    public Connection openReplication() throws SQLException {
        return connect(Map.of("replication", "database", "preferQueryMode", "simple"));
    }

    private Connection connect(Map<String, String> mode) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(Map.of("ApplicationName", "Silt", "assumeMinServerVersion", "9.4", "tcpKeepAlive", "true"));
        properties.putAll(driverProperties);
        properties.putAll(mode);
        properties.putAll(Map.of("user", address.user(), "password", address.password()));
        String url = "jdbc:postgresql://%s:%d/%s"
                .formatted(
                        host(address), address.port(), URLEncoder.encode(address.database(), StandardCharsets.UTF_8));
        Connection connection;
        try {
            connection = requireNonNull(new Driver().connect(url, properties));
        } catch (SQLException failure) {
            String remedy = remedy(failure, !mode.isEmpty());
            if (remedy == null) {
                throw failure;
            }
            throw new UserError("Silt cannot connect to " + address + ": " + Sql.firstLine(failure), remedy);
        }
        for (Connection earlier : List.copyOf(open)) {
            if (earlier.isClosed()) {
                open.remove(earlier);
            }
        }
        open.add(connection);
        if (closed) {
            close();
        }
        SessionSettings.fix(connection);
        return connection;
    }

    /** Null for what may pass by itself. */
    private @Nullable String remedy(SQLException failure, boolean replication) {
        String user = Sql.quote(address.user());
        if (replication && Sql.hasState(failure, "42501", "28000")) {
            return "Run: ALTER ROLE %1$s REPLICATION; or on Amazon RDS: GRANT rds_replication TO %1$s;".formatted(user);
        }
        if (Sql.hasState(failure, "42501")) {
            return "Run: GRANT CONNECT ON DATABASE " + Sql.quote(address.database()) + " TO " + user + ";";
        }
        if (Sql.hasState(failure, "28", "08004") || failure.getCause() instanceof SSLHandshakeException) {
            return "Check the source's user and password, the sslmode in its url, and the server's pg_hba.conf.";
        }
        return Sql.hasState(failure, "3D000", "22023", "42704") ? "Correct the source's url." : null;
    }

    @Override
    public void close() {
        closed = true;
        for (Connection connection : List.copyOf(open)) {
            open.remove(connection);
            try {
                if (!connection.isClosed()) {
                    // A server that waits for a lock does not notice that its client has gone.
                    connection.unwrap(PGConnection.class).cancelQuery();
                    connection.abort(Runnable::run);
                }
            } catch (SQLException broken) {
                LOG.debug("A connection to {} was broken already", address, broken);
            }
        }
    }
}
