package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.silt.table.TestJvm;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Spark master and two workers of one core, as processes on loopback. They have none of Silt's classes, nor Delta's. */
final class StandaloneCluster implements AutoCloseable {
    private static final Pattern NOT_IN_SPARK =
            Pattern.compile("/(silt-|delta|unitycatalog|fastutil|amazon|hadoop-aws|kafka|debezium|jspecify|caffeine)");
    private static final List<String> WORKERS = List.of("first", "second");

    private final Path home;
    private final int port;
    private final List<Process> processes = new ArrayList<>();

    StandaloneCluster(Path home) throws IOException {
        this.home = home;
        Path jars = Files.createDirectories(home.resolve("jars"));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar") && !NOT_IN_SPARK.matcher(entry).find()) {
                Files.createSymbolicLink(jars.resolve(Path.of(entry).getFileName()), Path.of(entry));
            }
        }
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
    }

    String url() {
        return "spark://127.0.0.1:" + port;
    }

    void start() throws IOException {
        launch("master", "master.Master", "--port", Integer.toString(port));
        Invocation.eventually(
                () -> assertThat(home.resolve("master.log")).content().contains("New state: ALIVE"));
        for (String worker : WORKERS) {
            launch(
                    worker,
                    "worker.Worker",
                    "-c",
                    "1",
                    "-m",
                    "1g",
                    "-d",
                    home.resolve(worker).toString(),
                    url());
        }
    }

    /** How many workers have an executor that has finished a task. */
    long workersUsed() throws IOException {
        long used = 0;
        for (String worker : WORKERS) {
            try (Stream<Path> files = Files.walk(home.resolve(worker))) {
                used += files.filter(file -> file.endsWith("stderr"))
                                .anyMatch(log -> contentOf(log.toFile()).contains("Finished task"))
                        ? 1
                        : 0;
            }
        }
        return used;
    }

    /** Kills the executors too. A cluster that starts again knows nothing of its applications. */
    @Override
    public void close() {
        for (Process process : processes) {
            List<ProcessHandle> executors = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            executors.forEach(ProcessHandle::destroyForcibly);
        }
        processes.clear();
    }

    private void launch(String name, String main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of(System.getProperty("silt.root"), "config", "jvm.options"),
                "-Xmx256m",
                "-Dspark.master.rest.enabled=false",
                "-cp",
                home.resolve("jars/*").toString(),
                "org.apache.spark.deploy." + main,
                "--host",
                "127.0.0.1",
                "--webui-port",
                "0"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(home.resolve(name + ".log").toFile());
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        home.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "SPARK_LOCAL_DIRS",
                        home.resolve(name + "-scratch").toString(),
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "JDK_JAVA_OPTIONS",
                        "\"@%s\" \"-Djava.io.tmpdir=%s\"".formatted(TestJvm.OPTIONS, home)));
        processes.add(builder.start());
    }
}
