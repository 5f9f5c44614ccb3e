package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class StatefulFlowsTest extends GraphWorkspace {
    private static final String VIEWS = """
              landing: {files: {path: landing, format: csv}, schema: "id INT, ts BIGINT"}
            views:
              seen: >-
                SELECT * FROM STREAM(timed) WATERMARK at DELAY OF INTERVAL 10 SECONDS
              timed: SELECT id, city, timestamp_seconds(ts) AS at FROM STREAM(cities)
              paid: >-
                SELECT * FROM STREAM(landing) WATERMARK timestamp_seconds(ts) AS at DELAY OF INTERVAL 10 SECONDS
            """;

    @Test
    void joinsAndAggregatesOfKafkaAndFilesGoOnOverUpdates() throws IOException {
        define(VIEWS + """
                tables:
                  matched:
                    streaming: >-
                      SELECT s.city, p.ts FROM STREAM(seen) s LEFT JOIN STREAM(paid) p
                      ON s.id = p.id AND p.at BETWEEN s.at AND s.at + INTERVAL 20 SECONDS
                  visits:
                    streaming: >-
                      SELECT id, bigint(session_window.start) AS start, count(*) AS n FROM STREAM(seen)
                      GROUP BY id, session_window(at, '10 seconds')
                """);
        send(city(1, "Oslo", 100), city(2, "Rome", 101));
        update().exits(0);
        land("landing/1.csv", "id,ts", "1,105");
        update().exits(0);
        assertThat(stored("matched", "city", "ts")).containsExactly("Oslo 105");
        send(city(1, "Bern", 104), city(3, "Lima", 300));
        land("landing/2.csv", "id,ts", "9,300");
        update().exits(0);
        assertThat(stored("matched", "city", "ts")).containsExactly("Bern 105", "Oslo 105", "Rome null");
        assertThat(stored("visits", "id", "start", "n")).containsExactly("1 100 2", "2 101 1");
    }
}
