package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChangeFeedsTest extends GraphWorkspace {
    private static final String TABLES = """
            sources: {landing: {files: {path: landing, format: json}, schema: "id INT, %s STRING, n %s, ts BIGINT"}}
            tables:
              current:
                apply_changes: {from: landing, keys: id, sequence_by: ts, delete_when: n = 0%3$s}
              history:
                apply_changes: {from: landing, keys: id, sequence_by: ts, delete_when: n = 0, scd_type: 2, track_history_except: ts%3$s}
                partition_by: n
            """;
    private static final String FEEDS = """
              current_feed: {streaming: "SELECT id, %1$s AS name, bigint(n) AS n, ts, _change_type AS kind FROM STREAM(CHANGES(current))"}
              history_feed:
                streaming: SELECT id, %1$s AS name, bigint(n) AS n, ts, __START_AT, __END_AT, _change_type AS kind FROM STREAM(CHANGES(history))
            """;
    private final Random random = new Random(7);

    /** The feed begins late, is left behind now and then, and outlasts a wider type, a new name and compaction. */
    @Test
    void aFeedReplaysToItsTable() throws IOException {
        for (int round = 0; round < 16; round++) {
            String column = round < 6 ? "city" : "town";
            defineOffline(TABLES.formatted(
                            column, round < 4 ? "INT" : "BIGINT", round < 6 ? "" : ", renamed_columns: {city: town}")
                    + (round < 2 ? "" : FEEDS.formatted(column)));
            land(
                    "landing/" + round + ".json",
                    Stream.generate(() -> event(column)).limit(30).toArray(String[]::new));
            if (round > 2 && round != 4 && round % 8 != 7) {
                update("--refresh", "current,history").exits(0);
                continue;
            }
            update().exits(0);
            if (round >= 2) {
                assertThat(replayed("current_feed", "id", "name", "n", "ts"))
                        .isEqualTo(stored("current", "id", column, "n", "ts"));
                assertThat(replayed("history_feed", "id", "name", "n", "ts", "__START_AT", "__END_AT"))
                        .isEqualTo(stored("history", "id", column, "n", "ts", "__START_AT", "__END_AT"));
            }
        }
    }

    private String event(String column) {
        return "{\"id\": %d, \"%s\": \"c%d\", \"n\": %d, \"ts\": %d}"
                .formatted(random.nextInt(25), column, random.nextInt(2), random.nextInt(3), random.nextInt(500));
    }

    private List<String> replayed(String feed, String... columns) {
        List<String> rows = new ArrayList<>();
        List<String> removed = new ArrayList<>();
        for (String line : stored(
                feed, Stream.concat(Stream.of("kind"), Stream.of(columns)).toArray(String[]::new))) {
            String[] parts = line.split(" ", 2);
            (parts[0].matches("insert|update_postimage") ? rows : removed).add(parts[1]);
        }
        removed.forEach(row -> assertThat(rows.remove(row)).as(row).isTrue());
        return rows.stream().sorted().toList();
    }
}
