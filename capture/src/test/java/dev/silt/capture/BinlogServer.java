package dev.silt.capture;

import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;

/** MariaDB, or the MySQL server whose binary the environment variable SILT_TEST_MYSQLD names. */
public final class BinlogServer implements DatabaseServer, AutoCloseable {
    private static final @Nullable String MYSQLD = System.getenv("SILT_TEST_MYSQLD");
    public static final Connector.Kind KIND = MYSQLD == null ? Connector.Kind.MARIADB : Connector.Kind.MYSQL;

    private static final String USER = "silt";
    private static final String PASSWORD = "silt-secret";
    private static final AtomicInteger SERVER_IDS = new AtomicInteger();
    private static final List<String> SETTINGS = List.of(
            "log-bin=binlog",
            "binlog-format=ROW",
            "log-slave-updates=ON",
            "character-set-server=utf8mb4",
            "default-time-zone=-03:30",
            "max-connections=300",
            "innodb-buffer-pool-size=64M",
            "innodb-flush-log-at-trx-commit=2",
            "sync-binlog=0",
            "performance-schema=OFF");
    private static final List<String> MYSQL_SETTINGS =
            List.of("gtid-mode=ON", "enforce-gtid-consistency=ON", "mysqlx=OFF");
    private static @Nullable BinlogServer shared;

    private final int port = Servers.freePort();
    private final AtomicInteger databases = new AtomicInteger();
    private final Controls controls;

    private record Controls(Runnable restart, Runnable stop) {}

    /** A server of its own, whose settings, each {@code name=value}, are laid over those for capture. */
    public BinlogServer(String... settings) {
        List<String> options = Stream.of(
                        SETTINGS,
                        MYSQLD == null ? List.<String>of() : MYSQL_SETTINGS,
                        List.of("server-id=" + SERVER_IDS.incrementAndGet()),
                        List.of(settings))
                .flatMap(List::stream)
                .map(setting -> "--" + setting)
                .toList();
        controls = MYSQLD == null && Servers.dockerAnswers() ? startContainer(options) : startLocally(options);
        awaitStart();
    }

    public static synchronized BinlogServer shared() {
        if (shared == null) {
            shared = new BinlogServer();
        }
        return shared;
    }

    @Override
    public Connector.BuiltIn newDatabase() {
        String name = "silt_" + databases.incrementAndGet();
        try {
            execute(address(""), "CREATE DATABASE " + name);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        return address(name);
    }

    @Override
    public Connection connect(Connector.BuiltIn database) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:" + (MYSQLD == null ? "mariadb" : "mysql") + "://127.0.0.1:" + port + "/" + database.database(),
                database.user(),
                database.password());
    }

    @Override
    public void restart() {
        controls.restart().run();
        awaitStart();
    }

    /** For a server of a test's own. */
    @Override
    public void close() {
        controls.stop().run();
    }

    public Connector.BuiltIn address(String database) {
        return new Connector.BuiltIn(KIND, "127.0.0.1", port, database, Map.of(), USER, PASSWORD, database, database);
    }

    private Controls startContainer(List<String> options) {
        GenericContainer<?> container = Servers.container("mariadb:10.11", port, 3306);
        container.withEnv("MARIADB_ROOT_PASSWORD", PASSWORD);
        container.withCopyToContainer(Transferable.of(accountSql()), "/docker-entrypoint-initdb.d/silt.sql");
        container.withCommand(options.toArray(String[]::new)).start();
        return new Controls(() -> Servers.restart(container), container::stop);
    }

    private Controls startLocally(List<String> options) {
        Servers.Local local = new Servers.Local("mysql");
        Path folder = local.folder();
        String data = "--datadir=" + folder.resolve("data");
        String temporary = "--tmpdir=" + folder;
        try {
            Files.writeString(folder.resolve("account.sql"), accountSql());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        if (MYSQLD == null) {
            local.run("mariadb-install-db", "--no-defaults", data, temporary, "--skip-test-db", "--skip-name-resolve");
        } else {
            local.run(MYSQLD, "--no-defaults", "--initialize-insecure", data, temporary);
        }
        List<String> command = new ArrayList<>(List.of(
                MYSQLD == null ? "/usr/sbin/mariadbd" : MYSQLD,
                "--no-defaults",
                data,
                temporary,
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--skip-name-resolve",
                "--socket=" + folder.resolve("socket"),
                "--init-file=" + folder.resolve("account.sql")));
        command.addAll(options);
        Runnable start = () -> local.start(command.toArray(String[]::new));
        start.run();
        Runnable stop = () -> local.stop("KILL");
        return new Controls(
                () -> {
                    stop.run();
                    start.run();
                },
                stop);
    }

    /** It stays out of the log, so that a second server can become a replica of the first. */
    private static String accountSql() {
        return """
                SET sql_log_bin = 0;
                CREATE USER IF NOT EXISTS %s IDENTIFIED BY '%s';
                GRANT ALL ON *.* TO %1$s WITH GRANT OPTION;
                """.formatted(USER, PASSWORD);
    }

    private void awaitStart() {
        Servers.awaitConnection(() -> connect(address("")));
    }
}
