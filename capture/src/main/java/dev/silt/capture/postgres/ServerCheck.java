package dev.silt.capture.postgres;

import dev.silt.capture.postgres.catalog.Publication;
import dev.silt.capture.postgres.catalog.Publisher;
import dev.silt.capture.postgres.session.Sessions;
import dev.silt.capture.postgres.session.Sql;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.Connector;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Finds the settings and rights that capture lacks. */
final class ServerCheck {
    private static final int OLDEST_VERSION = 14;
    private static final String RESTART = " and restart the server. On a managed service, set that in its console.";

    /** A snapshot's own slot and sender come and go, so they count as free. */
    private static final String FACTS = """
            SELECT pg_is_in_recovery() AS standby, current_setting('wal_level') AS wal_level,
              current_setting('max_replication_slots')::int AS slots, current_setting('max_wal_senders')::int AS senders,
              (SELECT count(*) FROM pg_replication_slots WHERE slot_name <> ? AND NOT temporary) AS other_slots,
              (SELECT count(*) FROM pg_stat_replication WHERE application_name <> 'Silt' AND pid NOT IN (
                SELECT active_pid FROM pg_replication_slots WHERE slot_name = ? AND active)) AS other_senders,
              has_database_privilege(current_database(), 'CREATE') AS may_create,
              ARRAY(SELECT oid::regprocedure::text FROM pg_proc WHERE NOT has_function_privilege(oid, 'EXECUTE')
                AND proname IN ('pg_logical_emit_message', 'pg_control_system')) AS refused_functions""";

    private final Sessions sessions;
    private final Connector.BuiltIn address;
    private final List<UserError> problems = new ArrayList<>();

    private record Facts(
            boolean standby,
            String walLevel,
            int slots,
            int senders,
            int otherSlots,
            int otherSenders,
            boolean mayCreate,
            List<String> refusedFunctions) {}

    private ServerCheck(Sessions sessions, Connector.BuiltIn address) {
        this.sessions = sessions;
        this.address = address;
    }

    static List<UserError> run(Sessions sessions, Connector.BuiltIn address, Slot slot) throws SQLException {
        ServerCheck check = new ServerCheck(sessions, address);
        try {
            check.all(slot);
        } catch (UserError refusal) {
            check.problems.add(refusal);
        }
        return check.problems;
    }

    private void all(Slot slot) throws SQLException {
        Connection connection = sessions.control();
        int version = connection.getMetaData().getDatabaseMajorVersion();
        if (version < OLDEST_VERSION) {
            add("runs PostgreSQL " + version, "Upgrade it to version " + OLDEST_VERSION + " or later.");
            return;
        }
        Facts facts = Sql.row(connection, Facts.class, FACTS, address.slot(), address.slot())
                .orElseThrow();
        if (facts.standby()) {
            add("is a standby", "Give the source the url of the primary.");
        }
        if (!facts.walLevel().equals("logical")) {
            add("has wal_level " + facts.walLevel(), "Run: ALTER SYSTEM SET wal_level = logical;" + RESTART);
        }
        slot.state().filter(found -> !found.isFor(address)).ifPresent(found -> problems.add(slot.taken()));
        rights(facts, Publication.read(connection, address.publication()), version);
        room("max_replication_slots", facts.slots(), facts.otherSlots());
        if (room("max_wal_senders", facts.senders(), facts.otherSenders())) {
            // Managed services grant replication in ways of their own, so only an attempt tells.
            sessions.openReplication().close();
        }
    }

    private void rights(Facts facts, Publication publication, int version) {
        String user = Sql.quote(address.user());
        if (!publication.exists() && !facts.mayCreate()) {
            add(
                    "has no publication " + publication.name() + ", and the user may not create one",
                    "Run: GRANT CREATE ON DATABASE %s TO %s; or make it yourself and add the tables: %s"
                            .formatted(Sql.quote(address.database()), user, Publisher.creation(publication.name())));
        }
        if (!publication.complete()) {
            add(
                    "has a publication " + publication.name()
                            + " that leaves out some operations, or adds generated columns",
                    "Run: " + publication.completion(version));
        }
        for (String function : facts.refusedFunctions()) {
            add(
                    "does not let the user call " + function,
                    "Run: GRANT EXECUTE ON FUNCTION " + function + " TO " + user + ";");
        }
    }

    private boolean room(String setting, int limit, int used) {
        boolean enough = limit - used >= 2;
        if (!enough) {
            add(
                    "has %s %d and others use %d, but Silt needs one to stream and one to begin a snapshot"
                            .formatted(setting, limit, used),
                    "Run: ALTER SYSTEM SET " + setting + " = " + (used + 10) + ";" + RESTART);
        }
        return enough;
    }

    private void add(String problem, String remedy) {
        problems.add(new UserError(address + " " + problem, remedy));
    }
}
