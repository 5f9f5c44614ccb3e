package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Pipelines with several hops that run until they are stopped. */
class ContinuousGraphTest extends GraphWorkspace {
    @Test
    void aJoinWaitsForItsTableAndChangesReachEveryHop() throws IOException {
        String copies = broker.newTopic();
        define("""
                  visits: {files: {path: visits, format: json}}
                  copies: {kafka: {topic: %1$s, format: debezium-json}}
                tables:
                  places: {apply_changes: $CITIES}}
                  named: {streaming: "SELECT visitor, city FROM STREAM(visits) JOIN places USING (id)"}
                  counted: {materialized: "SELECT city, count(*) AS n FROM named GROUP BY city"}
                  mirror: {apply_changes: {from: copies}}
                sinks:
                  out: {kafka: {topic: %1$s, format: debezium-json}, changes: places}
                """.formatted(copies));
        send(city(1, "Oslo", 1));
        land("visits/1.json", "{\"id\": 1, \"visitor\": \"a\"}");
        try (Invocation run = silt("run")) {
            Invocation.eventually(
                    () -> assertThat(stored("counted", "city", "n")).containsExactly("Oslo 1"));

            send(city(1, "Lima", 2));
            Invocation.eventually(
                    () -> assertThat(stored("mirror", "id", "city")).containsExactly("1 Lima"));
            land("visits/2.json", "{\"id\": 1, \"visitor\": \"b\"}");
            Invocation.eventually(
                    () -> assertThat(stored("counted", "city", "n")).containsExactly("Lima 1", "Oslo 1"));
            assertThat(run.stop().exits(0).err()).contains("out: stopped, published 2");
        }
    }

    @Test
    void aTableGoesOnWithoutItsFailedFlow() throws IOException {
        define("""
                  late: {files: {path: late, format: json}}
                tables:
                  both:
                    flows:
                      topic: {append: SELECT id FROM STREAM(cities)}
                      folder: {append: SELECT id FROM STREAM(late)}
                    expect: {small: {check: id < 100, on_violation: fail}}
                """);
        land("late/1.json", "{\"id\": 777}");
        try (Invocation run = silt("run")) {
            awaitStatus("both", "state", "degraded");
            send(city(1, "Oslo", 1));
            Invocation.eventually(() -> assertThat(stored("both", "id")).containsExactly("1"));
            assertThat(status("both").get("last_error").asText()).contains("777");
            run.stop().exits(1);
        }
    }

    @Test
    void aRunEndsWhenAllThatIsLeftWaitsForAFailedTable() throws IOException {
        define("""
                tables:
                  first: {streaming: SELECT * FROM STREAM(cities), expect: {small: {check: id < 100, on_violation: fail}}}
                  second: {materialized: SELECT count(*) AS n FROM first JOIN cities USING (id)}
                """);
        send(city(777, "Oslo", 1));
        assertThat(silt("run").exits(1).err()).contains("second is skipped");
    }
}
