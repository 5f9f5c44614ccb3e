package dev.silt.capture.postgres;

import dev.silt.capture.database.Bookmark;
import dev.silt.capture.postgres.catalog.Publication;
import dev.silt.capture.postgres.session.Sessions;
import dev.silt.capture.postgres.session.Sql;
import dev.silt.capture.postgres.stream.Commits;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.Connector;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The lasting replication slot, which keeps Silt's place in the log. */
final class Slot {
    private static final Logger LOG = LoggerFactory.getLogger(Slot.class);

    /** Whether the log has a commit that ends exactly there. It is decoded as the connector's stream is. */
    private static final String COMMIT_AT = """
            SELECT 1 FROM pg_logical_slot_peek_binary_changes(?, ?::pg_lsn, NULL,
              'proto_version', '1', 'publication_names', ?, 'messages', 'true')
            WHERE lsn = ?::pg_lsn AND get_byte(data, 0) = ascii('C')""";

    private final Sessions sessions;
    private final Connector.BuiltIn address;

    /** A row of pg_replication_slots. */
    record State(
            @Nullable String database,
            @Nullable String plugin,
            @Nullable Integer activePid,
            @Nullable String confirmedFlushLsn,
            @Nullable String walStatus,
            @Nullable String invalidationReason,
            long retained) {

        boolean isFor(Connector.BuiltIn address) {
            return address.database().equals(database) && "pgoutput".equals(plugin);
        }
    }

    Slot(Sessions sessions, Connector.BuiltIn address) {
        this.sessions = sessions;
        this.address = address;
    }

    Optional<State> state() throws SQLException {
        return Sql.row(sessions.control(), State.class, """
                SELECT *, CASE WHEN NOT pg_is_in_recovery() THEN pg_current_wal_lsn() - restart_lsn END AS retained
                FROM pg_replication_slots WHERE slot_name = ?""", address.slot());
    }

    UserError taken() {
        return new UserError(
                "The replication slot " + address.slot() + " of " + address + " belongs to another database or program",
                "Give the source another slot.");
    }

    /** Waits for the end of the transactions that are writing now. */
    Bookmark create() throws SQLException {
        if (state().filter(slot -> !slot.isFor(address)).isPresent()) {
            throw taken();
        }
        if (drop()) {
            LOG.warn(
                    "The replication slot {} of {} is made anew. Any other pipeline that used it needs a name of its own, and a resync.",
                    address.slot(),
                    address);
        }
        if (Sql.text(sessions.control(), "SHOW max_slot_wal_keep_size").equals("-1")) {
            LOG.warn(
                    "While Silt is stopped, {} keeps its log without limit. To bound that, run:"
                            + " ALTER SYSTEM SET max_slot_wal_keep_size = '50GB'; SELECT pg_reload_conf();",
                    address);
        }
        // From version 17 a standby can keep a copy of the slot, and so take over without a gap.
        String create = "SELECT lsn FROM pg_create_logical_replication_slot(?, 'pgoutput'%s)"
                .formatted(
                        sessions.control().getMetaData().getDatabaseMajorVersion() >= 17 ? ", failover => true" : "");
        try (Sessions own = sessions.others()) {
            long start = Sql.lsn(OpenTransactions.await(sessions, () -> Sql.text(own.open(), create, address.slot())));
            return new Bookmark(system() + "/" + publicationOid(), Commits.offsetAfter(start));
        }
    }

    boolean drop() throws SQLException {
        Optional<State> own = state().filter(slot -> slot.isFor(address));
        if (own.isPresent()) {
            if (own.get().activePid() != null) {
                throw new SQLException(
                        "The replication slot %s is in use by server process %d, so another Silt may be capturing this source"
                                .formatted(address.slot(), own.get().activePid()),
                        "55006");
            }
            Sql.texts(sessions.control(), "SELECT pg_drop_replication_slot(?)", address.slot());
        }
        return own.isPresent();
    }

    Optional<String> gapAt(Bookmark bookmark) throws SQLException {
        String system = system() + "/";
        if (!bookmark.server().startsWith(system)) {
            return Optional.of(address + " is another cluster than the one whose log Silt was reading.");
        }
        String subject = "The replication slot " + address.slot() + " of " + address;
        State slot = state().filter(found -> found.isFor(address)).orElse(null);
        if (slot == null) {
            return Optional.of(subject + " is gone.");
        }
        if ("lost".equals(slot.walStatus()) || slot.invalidationReason() != null || slot.confirmedFlushLsn() == null) {
            return Optional.of(subject + " is invalid: the server has discarded log that Silt had not read.");
        }
        if (!bookmark.server().equals(system + publicationOid())) {
            return Optional.of("The publication " + address.publication() + " of " + address + " was dropped.");
        }
        long place = Commits.lastIn(bookmark.offset());
        long confirmed = Sql.lsn(slot.confirmedFlushLsn());
        if (confirmed > place) {
            return Optional.of("%s has moved on to %s, beyond Silt's place at %s."
                    .formatted(subject, Sql.lsn(confirmed), Sql.lsn(place)));
        }
        // A copy has the cluster's identifier and maybe the slot, but its log has gone another way.
        if (confirmed < place && slot.activePid() == null && !hasCommitAt(Sql.lsn(place))) {
            return Optional.of(
                    "%s lacks the last commit that Silt read, at %s: it was restored, or it took over without it."
                            .formatted(address, Sql.lsn(place)));
        }
        return Optional.empty();
    }

    private boolean hasCommitAt(String place) throws SQLException {
        try (Connection connection = sessions.open()) {
            return !Sql.texts(connection, COMMIT_AT, address.slot(), place, address.publication(), place)
                    .isEmpty();
        }
    }

    private String system() throws SQLException {
        return Sql.text(sessions.control(), "SELECT system_identifier FROM pg_control_system()");
    }

    private long publicationOid() throws SQLException {
        return Publication.read(sessions.control(), address.publication()).oid();
    }
}
