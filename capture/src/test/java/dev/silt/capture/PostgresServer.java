package dev.silt.capture;

import dev.silt.spec.model.Connector;
import java.io.File;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;

/** PostgreSQL with PostGIS. Without Docker it is Debian's newest, or the one in the folder that SILT_POSTGRES_BIN names. */
public final class PostgresServer implements DatabaseServer {
    private static final String USER = "silt";
    private static final String PASSWORD = "silt-secret";
    private static final List<String> SETTINGS = List.of(
            "wal_level=logical", "max_replication_slots=200", "max_wal_senders=50", "max_connections=200", "fsync=off");
    private static @Nullable PostgresServer shared;

    private final int port = Servers.freePort();
    private final AtomicInteger databases = new AtomicInteger();
    private final Runnable restart;
    private final List<String> pgbench;
    private final int pgbenchPort;

    /** A server of its own, whose settings, each {@code name=value}, are laid over those for capture. */
    public PostgresServer(String... settings) {
        List<String> options = Stream.concat(SETTINGS.stream(), Stream.of(settings))
                .map(setting -> "--" + setting)
                .toList();
        if (Servers.dockerAnswers()) {
            GenericContainer<?> container = Servers.container("postgis/postgis:17-3.5", port, 5432);
            container.withEnv(Map.of("POSTGRES_USER", USER, "POSTGRES_PASSWORD", PASSWORD));
            container.withCommand(command(List.of("postgres"), options)).start();
            restart = () -> Servers.restart(container);
            pgbench = List.of("docker", "exec", "-i", container.getContainerId(), "pgbench");
            pgbenchPort = 5432;
        } else {
            restart = startLocally(options);
            pgbench = List.of(program("pgbench"));
            pgbenchPort = port;
        }
        awaitStart();
    }

    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = new PostgresServer();
        }
        return shared;
    }

    @Override
    public Connector.BuiltIn newDatabase() {
        String name = "silt_" + databases.incrementAndGet();
        try {
            execute(address("postgres"), "CREATE DATABASE " + name + " TEMPLATE template0");
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        return address(name);
    }

    @Override
    public Connection connect(Connector.BuiltIn database) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/"
                        + URLEncoder.encode(database.database(), StandardCharsets.UTF_8),
                database.user(),
                database.password());
    }

    @Override
    public void restart() {
        restart.run();
        awaitStart();
    }

    /** The command that runs pgbench on that database. */
    public List<String> pgbench(Connector.BuiltIn database, String... options) {
        List<String> words = new ArrayList<>(pgbench);
        words.addAll(List.of(options));
        words.add("postgresql://%s:%s@127.0.0.1:%d/%s"
                .formatted(database.user(), database.password(), pgbenchPort, database.database()));
        return words;
    }

    private Runnable startLocally(List<String> options) {
        Servers.Local local = new Servers.Local("postgres");
        local.run("sh", "-c", "echo " + PASSWORD + " > password");
        local.run(
                program("initdb"),
                "-D",
                "data",
                "-U",
                USER,
                "--pwfile=password",
                "-A",
                "scram-sha-256",
                "-E",
                "UTF8",
                "--locale=C",
                "--no-sync");
        String[] command = command(
                List.of(program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", "" + port, "-k", ""), options);
        local.start(command);
        return () -> {
            // An immediate shutdown: nothing is flushed, and the next start recovers from a crash.
            local.stop("QUIT");
            local.start(command);
        };
    }

    private void awaitStart() {
        Servers.awaitConnection(() -> connect(address("postgres")));
    }

    private Connector.BuiltIn address(String name) {
        return new Connector.BuiltIn(
                Connector.Kind.POSTGRESQL, "127.0.0.1", port, name, Map.of(), USER, PASSWORD, name, name);
    }

    private static String[] command(List<String> start, List<String> options) {
        return Stream.concat(start.stream(), options.stream()).toArray(String[]::new);
    }

    private static String program(String name) {
        String chosen = System.getenv("SILT_POSTGRES_BIN");
        if (chosen != null) {
            return Path.of(chosen, name).toString();
        }
        return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Stream::of)
                .map(version -> new File(version, "bin/" + name))
                .filter(File::exists)
                .max(Comparator.naturalOrder())
                .map(File::toString)
                .orElse(name);
    }
}
