package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The tables that stand between a source or a view and the flow that reads it. */
class HiddenTablesTest extends GraphWorkspace {
    private static final String VISITS = """
            sources:
              visits: {files: {path: visits, format: csv}}
              names: {files: {path: names, format: csv}}
            tables:
              seen: {streaming: "%s"}
            """;
    private static final String JOINED = "SELECT id FROM STREAM(visits) JOIN names USING (id)";

    @BeforeEach
    void landNames() throws IOException {
        land("names/all.csv", "id", "1", "2", "3");
    }

    @Test
    void aTableThatStartsAgainAloneGetsTheRowsThatWereTrimmed() throws IOException {
        defineOffline(VISITS.formatted(JOINED));
        visit(1).exits(0);
        visit(2).exits(0);
        update().exits(0);
        assertThat(stored("_hidden/seen.seen.visits", "id")).doesNotContain("1");

        PathUtils.deleteDirectory(folder.resolve("lake/seen"));
        update().exits(0);
        assertThat(stored("seen", "id")).containsExactly("1", "2");
    }

    @Test
    void aJoinThatWasTakenBackAndTriedAgainRepeatsNoRow() throws IOException {
        String alone = VISITS.formatted("SELECT id FROM STREAM(visits)");
        defineOffline(alone);
        visit(1).exits(0);
        defineOffline(VISITS.formatted(JOINED + " WHERE misspelt"));
        visit(2).exits(1);
        defineOffline(alone);
        update().exits(0);

        defineOffline(VISITS.formatted(JOINED));
        visit(3).exits(0);
        assertThat(stored("seen", "id")).containsExactly("1", "2", "3");
    }

    @Test
    void aFlowThatMovedToSparkGoesOnWithItsFiles() throws IOException {
        defineOffline(VISITS.formatted("SELECT id FROM STREAM(visits)"));
        visit(1).exits(0);
        defineOffline(VISITS.formatted(JOINED));
        visit(2).exits(0);
        visit(3).exits(0);
        assertThat(stored("seen", "id")).containsExactly("1", "2", "3");
    }

    @Test
    void aFlowCannotHandItsFilesToTwoSources() throws IOException {
        String alone = "SELECT id FROM STREAM(visits)";
        defineOffline(VISITS.formatted(alone));
        visit(1).exits(0);
        defineOffline(VISITS.formatted(alone + " UNION ALL SELECT id FROM STREAM(names)"));
        assertThat(visit(2).exits(1).err()).contains("Read each new one in a flow of its own");
        defineOffline(VISITS.formatted(alone));
        update().exits(0);
        assertThat(stored("seen", "id")).containsExactly("1", "2");
    }

    @Test
    void aFlowThatMovedToSparkKeepsItsPlaceInAnIdlePartition() throws IOException {
        String idle = broker.newTopic();
        String pipeline = """
                  both: {kafka: {topics: [%s, %s], format: json}, schema: id INT}
                  names: {files: {path: names, format: csv}}
                tables:
                  seen: {streaming: "SELECT id FROM STREAM(both) %s"}
                """;
        SharedBroker.send(broker.address(), idle, List.of(city(1, "Oslo", 1)));
        define(pipeline.formatted(topic, idle, ""));
        update().exits(0);

        define(pipeline.formatted(topic, idle, "JOIN names USING (id)"));
        for (int id = 2; id <= 3; id++) {
            send(city(id, "Lima", 1));
            update().exits(0);
        }
        assertThat(stored("seen", "id")).containsExactly("1", "2", "3");
    }

    @Test
    void aContinuousRunEndsWithItsLastFlow() throws IOException {
        defineOffline("""
                sources: {names: {files: {path: names, format: csv}}}
                tables: {copy: {flows: {backfill: {append: SELECT * FROM names, once: true}}}}
                """);
        silt("run").exits(0);
        assertThat(stored("copy", "id")).containsExactly("1", "2", "3");
    }

    @Test
    void sqlKnowsViewsAndWhatTheyQuarantine() throws IOException {
        defineOffline("""
                sources: {names: {files: {path: names, format: csv}}}
                views:
                  odd: {sql: SELECT * FROM every, expect: {is_odd: {check: id % 2 = 1, on_violation: quarantine}}}
                  doubled: SELECT id * 2 AS id FROM LIVE.odd
                  fresh: SELECT * FROM STREAM(every)
                  raw: SELECT * FROM names
                tables:
                  every: {streaming: SELECT * FROM STREAM(names)}
                  total: {materialized: SELECT sum(id) AS n FROM doubled}
                """);
        assertThat(silt("sql", "SELECT * FROM doubled").exits(2).err()).contains("Nothing has been written to every");
        update().exits(0);

        assertThat(rows("""
                SELECT string(sum(id)) AS fresh FROM Doubled
                UNION ALL SELECT concat_ws(' ', read_by, input, rule, row) FROM odd_quarantine
                UNION ALL SELECT string(count(*)) FROM total_input_quarantine"""))
                .containsExactlyInAnyOrder("8", "\"total odd is_odd {\"\"id\"\":2,\"\"_rescued_data\"\":null}\"", "1");
        assertThat(silt("sql", "SELECT * FROM fresh").exits(2).err()).contains("fresh is a stream");
        assertThat(silt("sql", "SELECT * FROM raw").exits(2).err()).contains("reads the source names");
    }

    private Invocation visit(int id) throws IOException {
        land("visits/" + id + ".csv", "id", Integer.toString(id));
        return update();
    }
}
