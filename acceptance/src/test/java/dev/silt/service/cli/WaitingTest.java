package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Flows whose inputs have nothing to give yet. */
class WaitingTest extends GraphWorkspace {
    @Test
    void readersWaitForATopicWithoutColumns() throws IOException {
        String bare = broker.newTopic();
        SharedBroker.send(broker.address(), bare, List.of("{\"id\": 1}"));
        define("""
                  bare: {kafka: {topic: %s, format: json}}
                tables:
                  known: {streaming: SELECT * FROM STREAM(cities)}
                  latest: {streaming: SELECT * FROM STREAM(bare), start_from: latest}
                  counted: {materialized: SELECT count(*) AS n FROM latest LEFT JOIN known USING (id)}
                """.formatted(bare));
        assertThat(update().exits(0).err()).contains("It waits for latest, which");
        assertThat(status("latest").get("rows").asInt()).isZero();
        assertThat(silt("sql", "SELECT * FROM latest").exits(2).err()).contains("Nothing has been written to latest");
        try (Invocation run = silt("run")) {
            run.wordAfter("It waits for");
            run.stop().exits(0);
        }
        try (Invocation run = silt("run")) {
            run.wordAfter("It waits for");
            SharedBroker.send(broker.address(), bare, List.of("{\"id\": 2}"));
            Invocation.eventually(() -> assertThat(stored("counted", "n")).containsExactly("1"));
            run.stop().exits(0);
        }
    }

    @Test
    void aDeltaSourceThatIsNotThereIsReported() throws IOException {
        defineOffline("""
                sources: {old: {delta: {path: mistyped}}}
                tables: {copy: {streaming: SELECT * FROM STREAM(old)}}
                """);

        assertThat(update().exits(0).err()).contains("no Delta table at", "mistyped");
    }
}
