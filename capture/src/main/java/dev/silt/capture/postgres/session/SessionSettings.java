package dev.silt.capture.postgres.session;

import java.sql.Connection;
import java.sql.SQLException;

/** Makes a session print values in one way and wait in one way, whatever is set for the server, database or role. */
public final class SessionSettings {
    /** The join passes over those that this version lacks. */
    private static final String FIX = """
            SELECT pg_catalog.set_config(name, value, false) FROM pg_catalog.pg_settings JOIN (VALUES
              ('TimeZone', 'UTC'), ('DateStyle', 'ISO'), ('IntervalStyle', 'iso_8601'), ('extra_float_digits', '3'),
              ('bytea_output', 'hex'), ('lc_monetary', 'C'), ('search_path', 'pg_catalog'), ('quote_all_identifiers', 'off'),
              ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'), ('idle_session_timeout', '0'),
              ('idle_in_transaction_session_timeout', '0'), ('wal_sender_timeout', '60s'), ('synchronous_commit', 'local'),
              ('default_transaction_read_only', 'off'), ('default_transaction_isolation', 'read committed'),
              ('row_security', 'off'), ('jit', 'off')) fixed(name, value) USING (name)""";

    private SessionSettings() {}

    public static void fix(Connection connection) throws SQLException {
        Sql.execute(connection, FIX);
    }

    /** How many decimals money has. A stored amount does not say: the locale does, which {@link #fix} hides. */
    public static int moneyScale(Connection connection) throws SQLException {
        Sql.execute(connection, "RESET lc_monetary");
        int scale = Integer.parseInt(Sql.text(connection, "SELECT scale(0::money::numeric)"));
        Sql.execute(connection, "SET lc_monetary = 'C'");
        return scale;
    }

    /** Longer than the second after which autovacuum gives way. */
    public static void limitLockWaits(Connection connection) throws SQLException {
        Sql.execute(connection, "SET lock_timeout = '2s'");
    }
}
