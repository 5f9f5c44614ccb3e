package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** In a process of its own, since the tests' shared Spark keeps its scratch files elsewhere. */
class LostStateDirTest extends GraphWorkspace {
    @Test
    void flowsOnSparkGoOn() throws IOException {
        define("""
                tables:
                  places: {apply_changes: $CITIES}}
                  counted: {materialized: "SELECT city, count(*) AS n FROM places GROUP BY city"}
                  met: {streaming: SELECT DISTINCT city FROM STREAM(cities)}
                """);
        send(city(1, "Oslo", 1));
        Process run = runAsProcess().start();
        try {
            awaitTables(List.of("Oslo 1"), List.of("Oslo"));
            assertThat(folder.resolve(".silt/spark")).isNotEmptyDirectory();
            Files.move(folder.resolve(".silt"), folder.resolve("lost"));
            send(city(2, "Oslo", 2), city(3, "Rome", 2));
            awaitTables(List.of("Oslo 2", "Rome 1"), List.of("Oslo", "Rome"));
        } finally {
            run.destroyForcibly().onExit().join();
        }
    }

    private void awaitTables(List<String> counted, List<String> met) {
        Invocation.eventually(() -> {
            String log = Files.readString(folder.resolve("err"));
            assertThat(stored("counted", "city", "n")).as(log).isEqualTo(counted);
            assertThat(stored("met", "city")).as(log).isEqualTo(met);
        });
    }
}
