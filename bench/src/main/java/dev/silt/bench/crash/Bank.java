package dev.silt.bench.crash;

import dev.silt.capture.DatabaseServer;
import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * pgbench's tables in a server of their own. Triggers count the updates of each audited row in its column
 * {@code revision}, and record each state in the table {@code states}, which is not replicated. Every row begins with
 * revision and balance zero.
 */
abstract class Bank {
    static final int ACCOUNTS_PER_BRANCH = 100_000;
    static final int TRANSACTIONS_PER_SECOND = 200;
    static final Audited ACCOUNTS = new Audited("pgbench_accounts", "aid", "abalance");
    static final Audited BRANCHES = new Audited("pgbench_branches", "bid", "bbalance");
    static final List<Audited> AUDITED = List.of(ACCOUNTS, BRANCHES);
    static final String CREATE_STATES =
            "CREATE TABLE states (entry SERIAL PRIMARY KEY, owner VARCHAR(30), id INT, revision INT, balance INT)";

    /** A table whose history is kept and checked. */
    record Audited(String name, String key, String balance) {
        String addRevision() {
            return "ALTER TABLE %s ADD revision INT NOT NULL DEFAULT 0".formatted(name);
        }

        /** For a trigger. */
        String recordState() {
            return "INSERT INTO states (owner, id, revision, balance) VALUES ('%s', NEW.%s, NEW.revision, NEW.%s)"
                    .formatted(name, key, balance);
        }
    }

    final DatabaseServer server;
    final Connector.BuiltIn database;
    final int branches;

    Bank(DatabaseServer server, int branches) {
        this.server = server;
        this.database = server.newDatabase();
        this.branches = branches;
    }

    /** Runs the load for about a second. */
    abstract void transact(long seed) throws Exception;

    /** Adds the accounts with these keys, both included, in one statement. */
    abstract void addAccounts(Connection connection, int first, int last) throws SQLException, IOException;

    /** Whether another session is in the middle of reading all accounts. */
    abstract boolean isBeingSnapshotted(Connection connection) throws SQLException;

    final int accounts() {
        return branches * ACCOUNTS_PER_BRANCH;
    }

    final Connection connect() throws SQLException {
        return server.connect(database);
    }

    /** The first column of the first row. */
    static long number(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getLong(1);
        }
    }

    /** The rows of a query whose columns are all integers. */
    final List<List<Long>> numbers(String query) throws SQLException {
        List<List<Long>> rows = new ArrayList<>();
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<Long> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getLong(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
