package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

class SinksTest extends GraphWorkspace {
    @Test
    void copiesOfAHistoryAViewAndAStreamEqualThem() throws IOException {
        define("""
                  versions: {kafka: {topic: %1$s, format: debezium-json}}
                  counts: {kafka: {topic: %2$s, format: debezium-json}}
                  shouts: {kafka: {topic: %3$s, format: json}}
                functions:
                  shout: {parameters: text STRING, sql: upper(text) || '!'}
                tables:
                  history: {apply_changes: $CITIES, scd_type: 2, delete_when: city = 'gone'}}
                  counted: {materialized: "SELECT shout(city) AS city, count(*) AS n FROM history WHERE __END_AT IS NULL GROUP BY 1"}
                  history_copy: {apply_changes: {from: versions, renamed_columns: {__START_AT: since, __END_AT: until}, keys: [id, since]}}
                  counted_copy: {apply_changes: {from: counts}}
                  counted_log: {streaming: "SELECT city, _operation FROM STREAM(counts)"}
                  heard: {streaming: SELECT * FROM STREAM(shouts)}
                sinks:
                  history_out: {kafka: {topic: %1$s}, changes: history}
                  counted_out: {kafka: {topic: %2$s}, changes: counted, keys: city}
                  shouted: {kafka: {topic: %3$s}, stream: "SELECT shout(city) AS city FROM STREAM(cities) WHERE id = 1"}
                """.formatted(broker.newTopic(), broker.newTopic(), broker.newTopic()));
        send(city(1, "Oslo", 10), city(2, "Rome", 10), city(3, "Bern", 10), city(4, "Kyiv", 10));
        update().exits(0);
        send(city(1, "Rome", 20), city(3, "gone", 20), city(1, "Lima", 15));
        update().exits(0);

        Invocation.eventually(() -> {
            update("--refresh", "history_copy,counted_copy,counted_log,heard").exits(0);
            assertThat(stored("history_copy", "id", "city", "since", "until"))
                    .hasSize(6)
                    .isEqualTo(stored("history", "id", "city", "__START_AT", "__END_AT"));
            assertThat(stored("counted_copy", "city", "n")).containsExactly("KYIV! 1", "ROME! 2");
            assertThat(stored("heard", "city")).containsExactly("LIMA!", "OSLO!", "ROME!");
            assertThat(stored("counted_log", "city"))
                    .containsExactly("BERN!", "BERN!", "KYIV!", "OSLO!", "OSLO!", "ROME!", "ROME!");
        });
    }

    @Test
    void aFullRefreshDeletesTheKeysThatDoNotComeBack() throws IOException {
        String pipeline = """
                  published: {kafka: {topic: %1$s, format: debezium-json}}
                tables:
                  towns: {apply_changes: $CITIES$MORE}}
                  copy: {apply_changes: {from: published}}
                sinks:
                  out: {kafka: {topic: %1$s}, changes: towns}
                """.formatted(broker.newTopic());
        define(pipeline.replace("$MORE", ""));
        send(city(1, "Oslo", 10), city(2, "Rome", 10));
        update().exits(0);

        define(pipeline.replace("$MORE", ", where: id <> 2, select: {loud: upper(city)}"));
        update("--full-refresh", "towns").exits(0);
        send(city(3, "Bern", 10));
        update().exits(0);
        Invocation.eventually(() -> {
            update("--refresh", "copy").exits(0);
            assertThat(stored("copy", "id", "loud")).containsExactly("1 OSLO", "3 BERN");
        });

        FileUtils.deleteDirectory(folder.resolve("lake").toFile());
        assertThat(update().exits(1).err()).contains("towns was rebuilt or replaced", "--full-refresh");
        update("--full-refresh", "out").exits(0);
    }
}
