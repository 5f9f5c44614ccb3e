package dev.silt.bench.crash;

import dev.silt.capture.BinlogServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** pgbench's tables and transaction, over JDBC. */
final class BinlogBank extends Bank {
    private static final int TELLERS_PER_BRANCH = 10;
    private static final int MAX_DELTA = 5_000;

    BinlogBank(BinlogServer binlog, int branches) throws SQLException {
        super(binlog, branches);
        server.execute(
                database,
                CREATE_STATES,
                "CREATE TABLE pgbench_branches (bid INT PRIMARY KEY, bbalance INT DEFAULT 0, filler CHAR(88))",
                "CREATE TABLE pgbench_tellers (tid INT PRIMARY KEY, bid INT DEFAULT 1, tbalance INT DEFAULT 0, filler CHAR(84))",
                "CREATE TABLE pgbench_accounts (aid INT PRIMARY KEY, bid INT DEFAULT 1, abalance INT DEFAULT 0, filler VARCHAR(84) DEFAULT '%s')"
                        .formatted("x".repeat(84)),
                "CREATE TABLE pgbench_history (tid INT, bid INT, aid INT, delta INT, mtime DATETIME(6), filler CHAR(22))",
                insert("pgbench_branches (bid)", 1, branches),
                insert("pgbench_tellers (tid)", 1, branches * TELLERS_PER_BRANCH),
                insert("pgbench_accounts (aid)", 1, accounts()));
        for (Audited table : AUDITED) {
            server.execute(database, table.addRevision(), """
                    CREATE TRIGGER audit_%s BEFORE UPDATE ON %1$s FOR EACH ROW
                    BEGIN SET NEW.revision = OLD.revision + 1; %s; END
                    """.formatted(table.name(), table.recordState()));
        }
    }

    @Override
    void transact(long seed) throws SQLException, InterruptedException {
        var random = new Random(seed);
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (int made = 0; made < TRANSACTIONS_PER_SECOND; made++) {
                int account = 1 + random.nextInt(accounts());
                int teller = 1 + random.nextInt(branches * TELLERS_PER_BRANCH);
                int branch = 1 + random.nextInt(branches);
                int delta = random.nextInt(-MAX_DELTA, MAX_DELTA + 1);
                statement.execute("UPDATE pgbench_accounts SET abalance = abalance + %d WHERE aid = %d"
                        .formatted(delta, account));
                statement.execute(
                        "UPDATE pgbench_tellers SET tbalance = tbalance + %d WHERE tid = %d".formatted(delta, teller));
                statement.execute(
                        "UPDATE pgbench_branches SET bbalance = bbalance + %d WHERE bid = %d".formatted(delta, branch));
                statement.execute("INSERT INTO pgbench_history VALUES (%d, %d, %d, %d, NOW(6), NULL)"
                        .formatted(teller, branch, account, delta));
                connection.commit();
                Thread.sleep(1000 / TRANSACTIONS_PER_SECOND);
            }
        }
    }

    @Override
    void addAccounts(Connection connection, int first, int last) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(insert("pgbench_accounts (aid)", first, last));
        }
    }

    @Override
    boolean isBeingSnapshotted(Connection connection) throws SQLException {
        return number(connection, """
                SELECT count(*) FROM information_schema.processlist
                WHERE lower(info) LIKE '%select%from%pgbench_accounts%'
                  AND lower(info) NOT LIKE '%where%' AND lower(info) NOT LIKE '%limit%'
                """) > 0;
    }

    private static String insert(String target, int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(key -> "(" + key + ")")
                .collect(Collectors.joining(",", "INSERT INTO " + target + " VALUES ", ""));
    }
}
