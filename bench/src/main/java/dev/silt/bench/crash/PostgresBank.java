package dev.silt.bench.crash;

import dev.silt.bench.measure.Program;
import dev.silt.capture.PostgresServer;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/** Made and loaded by pgbench itself. */
final class PostgresBank extends Bank {
    private final PostgresServer postgres;
    private final Path output;

    PostgresBank(PostgresServer postgres, int branches, Path output)
            throws IOException, InterruptedException, SQLException {
        super(postgres, branches);
        this.postgres = postgres;
        this.output = output;
        Program.run(postgres.pgbench(database, "--initialize", "--quiet", "--scale=" + branches), output);
        server.execute(database, CREATE_STATES, "ALTER TABLE pgbench_history REPLICA IDENTITY FULL");
        for (Audited table : AUDITED) {
            server.execute(
                    database,
                    table.addRevision(),
                    """
                    CREATE FUNCTION audit_%s() RETURNS trigger LANGUAGE plpgsql AS $$
                    BEGIN NEW.revision := OLD.revision + 1; %s; RETURN NEW; END $$
                    """.formatted(table.name(), table.recordState()),
                    "CREATE TRIGGER audit BEFORE UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION audit_%1$s()"
                            .formatted(table.name()));
        }
    }

    @Override
    void transact(long seed) throws IOException, InterruptedException {
        // Its vacuum would also empty the history table.
        Program.run(
                postgres.pgbench(
                        database,
                        "--no-vacuum",
                        "--client=2",
                        "--time=1",
                        "--rate=" + TRANSACTIONS_PER_SECOND,
                        "--random-seed=" + seed),
                output);
    }

    @Override
    void addAccounts(Connection connection, int first, int last) throws SQLException, IOException {
        String rows = IntStream.rangeClosed(first, last)
                .mapToObj(key -> key + "\t1\t0\n")
                .collect(Collectors.joining());
        connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY pgbench_accounts (aid, bid, abalance) FROM STDIN", new StringReader(rows));
    }

    @Override
    boolean isBeingSnapshotted(Connection connection) throws SQLException {
        return number(connection, """
                SELECT count(*) FROM pg_stat_activity
                WHERE xact_start IS NOT NULL AND query LIKE 'COPY %pgbench_accounts% TO STDOUT'
                """) > 0;
    }
}
