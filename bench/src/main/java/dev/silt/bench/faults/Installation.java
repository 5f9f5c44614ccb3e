package dev.silt.bench.faults;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.silt.bench.measure.Program;
import dev.silt.bench.measure.Progress;
import dev.silt.core.storage.StoragePath;
import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The pipeline file, and Silt's commands on it. No two processes share a state folder, as on different machines. */
final class Installation {
    static final String CAPTURED_TOPIC = "silt-faults.shop.public." + DatabaseSource.TABLE;
    private static final int ATTEMPTS = 5;

    /** VACUUM spares files for longer than a fault can hold up their commit. */
    private static final String PIPELINE = """
            name: faults
            storage: %1$s
            hadoop: %2$s
            state_dir: ./state/${REPLICA}
            kafka: {bootstrap_servers: "%3$s"}
            http: {port: 0}
            sources:
              keyed: {kafka: {topic: latest, format: json}, schema: &columns "id INT, seq BIGINT, val STRING, gone BOOLEAN"}
              scattered: {kafka: {topic: history, format: json}, schema: *columns}
              entries: {kafka: {topic: journal, format: json}, schema: *columns}
              shop: {database: {url: "%4$s", user: %5$s, password: %6$s}}
            tables:
              latest:
                apply_changes: &changes
                  from: keyed
                  keys: [id]
                  sequence_by: [seq]
                  delete_when: gone
                  except_columns: [gone]
                  start_from: earliest
                  writers: %7$d
                properties: &properties
                  delta.enableChangeDataFeed: true
                  delta.deletedFileRetentionDuration: interval 6 minutes
              history:
                apply_changes: {<<: *changes, from: scattered, scd_type: 2}
                properties: *properties
              journal:
                streaming: SELECT id, seq, val FROM STREAM(entries)
                start_from: earliest
                properties: *properties
            replicate:
              shop: {defaults: {scd_type: 2, properties: *properties}}
            """;

    private final Setup setup;
    private final Path file;
    private final AtomicInteger commands = new AtomicInteger();

    Installation(Setup setup, StoragePath storage, String broker, Connector.BuiltIn database) throws IOException {
        this.setup = setup;
        Map<String, String> hadoop = new TreeMap<>(storage.hadoop());
        hadoop.put("fs.s3a.user.agent.prefix", "${REPLICA}");
        hadoop.put("fs.s3a.buffer.dir", setup.directory().resolve("uploads").toString());
        this.file = Files.writeString(
                setup.directory().resolve("pipeline.yaml"),
                PIPELINE.formatted(
                        storage,
                        new ObjectMapper().writeValueAsString(hadoop),
                        broker,
                        database,
                        database.user(),
                        database.password(),
                        setup.writers()));
    }

    Replica replica(String name) throws IOException {
        return new Replica(
                name,
                setup.hasRoles() ? words(name, "run", "--role", "capture,apply,transform") : words(name, "run"),
                setup.directory());
    }

    /** Types a command, and again if another fault gets in its way. */
    void type(String command, String... arguments) throws IOException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            String name = "command-" + commands.incrementAndGet();
            Progress.say("%s: silt %s %s", name, command, String.join(" ", arguments));
            try {
                Program.run(words(name, command, arguments), setup.directory().resolve(name + ".log"));
                return;
            } catch (IOException failure) {
                if (attempt == ATTEMPTS) {
                    throw failure;
                }
            }
        }
    }

    private List<String> words(String name, String command, String... arguments) {
        // A killed process leaves its unpacked libraries in its temporary folder.
        List<String> words = new ArrayList<>(List.of("env", "REPLICA=" + name, "TMPDIR=" + setup.directory()));
        words.addAll(setup.launcher());
        words.addAll(List.of(command, file.toString()));
        words.addAll(List.of(arguments));
        return words;
    }
}
