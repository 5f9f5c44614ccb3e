package dev.silt.capture.postgres.catalog;

import dev.silt.capture.postgres.session.Sql;
import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.TableChoice;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes, fills and removes the publication. */
public final class Publisher {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
    /** The table is locked, gone, or no longer the user's. */
    private static final String[] STATES_OF_ONE_TABLE = {"55P03", "40P01", "42", "22023", "3F000"};

    private final Connection connection;
    private final Publication publication;

    public Publisher(Connection connection, String name) throws SQLException {
        this.connection = connection;
        this.publication = Publication.read(connection, name);
    }

    public static String creation(String name) {
        return "CREATE PUBLICATION " + Sql.quote(name) + " WITH (publish_via_partition_root = true);";
    }

    /** Looks at the chosen tables afresh, since publishing one that has just lost its key would break its updates. */
    public Map<TableName, UserError> publish(Set<TableName> wanted, Obstacles obstacles, TableChoice choice)
            throws SQLException {
        if (!publication.exists()) {
            Sql.execute(
                    connection,
                    creation(publication.name())
                            + "COMMENT ON PUBLICATION %s IS '%s'"
                                    .formatted(Sql.quote(publication.name()), Publication.COMMENT));
        }
        Map<TableName, UserError> refused = new HashMap<>();
        wanted.forEach(
                name -> refused.put(name, new UserError(name + " is gone", "Silt captures it when it is back.")));
        Set<TableName> harmed = new HashSet<>();
        for (Relation table : Relations.chosen(connection, choice)) {
            if (obstacles.breakingUpdates(table).isPresent()) {
                harmed.add(table.name());
            }
            if (refused.remove(table.name()) != null) {
                Optional<UserError> obstacle = obstacles.of(table, publication);
                if (obstacle.isEmpty() && !publication.has(table)) {
                    obstacle = alter("ADD", table.name());
                }
                obstacle.ifPresent(why -> refused.put(table.name(), why));
            }
        }
        for (Publication.Member member : publication.members()) {
            boolean unwanted = publication.madeBySilt() && !wanted.contains(member.name());
            if (publication.owned() && (unwanted || harmed.contains(member.name()))) {
                alter("DROP", member.name()).ifPresent(why -> LOG.warn(why.getMessage()));
            }
        }
        return refused;
    }

    /** Leaves one that somebody else made. */
    public boolean drop() throws SQLException {
        boolean drops = publication.exists() && publication.madeBySilt() && publication.owned();
        if (drops) {
            Sql.execute(connection, "DROP PUBLICATION " + Sql.quote(publication.name()));
        }
        return drops;
    }

    /** One table at a time, so that none stays locked while another is waited for. Reads and writes go on meanwhile. */
    private Optional<UserError> alter(String verb, TableName table) throws SQLException {
        String statement = publication.alter(verb + " TABLE ONLY " + Sql.quote(table));
        try {
            Sql.execute(connection, statement);
            return Optional.empty();
        } catch (SQLException failure) {
            if (!Sql.hasState(failure, STATES_OF_ONE_TABLE)) {
                throw failure;
            }
            return Optional.of(new UserError(
                    "Silt cannot change the publication of " + table + ": " + Sql.firstLine(failure),
                    "It tries again by itself, or run: " + statement));
        }
    }
}
