package dev.silt.bench.faults;

import dev.silt.bench.feed.FeedBroker;
import dev.silt.bench.measure.Program;
import dev.silt.ingest.broker.EmbeddedBroker;
import dev.silt.table.TestJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A Kafka broker in a process of its own, so that it can be killed. */
public final class Broker implements AutoCloseable {
    private final Path directory;
    private final String address;
    private Program program;

    Broker(Path directory) throws Exception {
        this.directory = directory;
        this.program = launch(directory);
        this.address = awaitAddress(program, directory);
    }

    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        Map<String, String> settings = new HashMap<>(FeedBroker.OVERRIDES);
        // A broker that was killed must wait this long to register again.
        settings.put("broker.session.timeout.ms", "6000");
        settings.put("auto.create.topics.enable", "false");
        try (var broker = EmbeddedBroker.start(directory.resolve("kafka"), settings)) {
            Files.writeString(addressFile(directory), broker.bootstrapServers());
            // Its input ends with the campaign's process.
            System.in.readAllBytes();
        }
    }

    String address() {
        return address;
    }

    void killAndStart() throws Exception {
        program.kill();
        program = launch(directory);
        if (!awaitAddress(program, directory).equals(address)) {
            throw new IOException("Another program took the broker's port while it was down. Run the campaign again.");
        }
    }

    @Override
    public void close() {
        program.close();
    }

    private static Program launch(Path directory) throws IOException {
        Files.deleteIfExists(addressFile(directory));
        Path logging = TestJvm.OPTIONS.resolveSibling("log4j2-test.properties");
        return new Program(
                TestJvm.command(
                        List.of("-Xmx512m", "-Dlog4j2.configurationFile=" + logging),
                        Broker.class,
                        directory.toString()),
                directory.resolve("broker.log"));
    }

    private static String awaitAddress(Program program, Path directory) throws Exception {
        program.await("the broker", () -> addressFile(directory).toFile().length() > 0);
        return Files.readString(addressFile(directory));
    }

    private static Path addressFile(Path directory) {
        return directory.resolve("broker.address");
    }
}
