package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewValidationTest extends GraphWorkspace {
    private static final String HEAD = """
            sources:
              typed: {files: {path: typed, format: json}, schema: "id INT, v INT"}
              later: {files: {path: later, format: json}}
            tables:
              t: {streaming: SELECT * FROM STREAM(typed)}
              a: {streaming: SELECT * FROM STREAM(later)}
              b: {streaming: SELECT * FROM STREAM(later)}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT v, avg(id) AS m FROM t GROUP BY v            | can be incremental: it merges rows and groups, with 1 helper table.
            SELECT id, _metadata.file FROM typed                | can be incremental: it merges rows.
            SELECT rand() AS r, uuid() AS u FROM t              | cannot be incremental: rand() is not deterministic, and uuid()
            SELECT * FROM totals ORDER BY n LIMIT 3             | can be incremental
            SELECT * FROM checked_totals ORDER BY n LIMIT 3     | cannot be incremental
            SELECT * FROM lucky                                 | cannot be incremental: rand() is not deterministic in the view lucky.
            SELECT * FROM timely                                | cannot be incremental: the expectation `past` depends on the clock
            SELECT x, sum(y * z) AS s FROM a GROUP BY x         | shows no obstacle to incremental refreshes so far. The rest is checked
            SELECT place.city FROM a                            | shows no obstacle
            SELECT * FROM a ORDER BY x LIMIT 3                  | cannot be incremental
            SELECT y * z AS p, uuid() AS u FROM a WHERE flag    | cannot be incremental: uuid()
            SELECT p.x, q.y, z, rand() AS r FROM a p JOIN b q USING (id) | cannot be incremental: rand()
            SELECT x FROM a WHERE y > (SELECT avg(z) FROM b)    | shows no obstacle
            """)
    void saysWhetherAViewCanBeIncremental(String query, String verdict) throws IOException {
        defineOffline(HEAD + """
                  view: {materialized: "%s"}
                  whole: {materialized: SELECT * FROM t, incremental: never}
                views:
                  totals: &totals SELECT v, count(*) AS n FROM t GROUP BY v
                  checked_totals: {sql: *totals, expect: {some: n > 0}}
                  lucky: {sql: SELECT id FROM t WHERE rand() < 0.5, expect: {some: id > 0}}
                  timely: {sql: TABLE t, expect: {past: {check: v < year(current_date()), on_violation: drop}}}
                """.formatted(query));
        assertThat(silt("validate").exits(0).out()).contains("\nview " + verdict, "whole is computed in full");
    }

    @Test
    void aViewThatMustBeIncrementalAndCannotIsRefusedBeforeAnythingIsWritten() throws IOException {
        land("typed/1.json", "{\"id\": 1, \"v\": 1}");
        Files.writeString(folder.resolve("v.sql"), """
                CREATE MATERIALIZED VIEW second
                REFRESH POLICY INCREMENTAL STRICT
                AS SELECT * FROM a LIMIT 3
                """);
        defineOffline(HEAD + """
                  first:
                    materialized: SELECT id, rand() AS r FROM t
                    incremental: require
                include: v.sql
                """);
        for (Invocation refused : List.of(silt("validate").exits(2), update().exits(2))) {
            assertThat(refused.err())
                    .contains(
                            "pipeline.yaml:13: 'first' requires incremental refreshes, but rand() is not deterministic")
                    .contains("v.sql:2: 'second' requires incremental refreshes, but LIMIT without ORDER BY");
        }
        assertThat(folder.resolve("lake")).doesNotExist();
        update("--refresh", "t").exits(0);
    }
}
