package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** Single updates of pipelines with several hops. */
class GraphRunTest extends GraphWorkspace {
    private static final String ORDERS = """
            sources:
              landing: {files: {path: landing, format: csv}}
            tables:
              gold: {materialized: "SELECT city, sum(amount) AS total FROM silver GROUP BY city"}
              silver:
                streaming: SELECT * FROM STREAM(bronze)
                expect:
                  positive: {check: amount > 0, on_violation: drop}
                  small: amount < 15
              bronze: {streaming: SELECT * FROM STREAM(landing)}
            """;

    @Test
    void eachRowGoesThroughEveryHopOnceAndANewColumnFollows() throws IOException {
        defineOffline(ORDERS);
        land("landing/1.csv", "id,city,amount", "1,Oslo,10", "2,Oslo,20", "3,Lima,-1");
        update().exits(0);
        assertThat(stored("gold", "city", "total")).containsExactly("Oslo 30");

        List<Long> versions =
                Stream.of("bronze", "silver", "gold").map(this::versionOf).toList();
        update().exits(0);
        assertThat(Stream.of("bronze", "silver", "gold").map(this::versionOf)).isEqualTo(versions);

        land("landing/2.csv", "id,city,amount,note", "4,Lima,5,new");
        update().exits(0);
        assertThat(stored("silver", "id", "note")).containsExactly("1 null", "2 null", "4 new");
        assertThat(stored("gold", "city", "total")).containsExactly("Lima 5", "Oslo 30");
        assertThat(folder.resolve("lake/_kafka")).doesNotExist();

        assertThat(events("flow_progress", "silver"))
                .extracting(event -> event.get("rows") + " "
                        + event.get("expectations")
                                .valueStream()
                                .map(rule ->
                                        rule.get("name").asText() + " " + rule.get("passed") + "/" + rule.get("failed"))
                                .sorted()
                                .toList())
                .containsExactly("2 [positive 2/1, small 2/1]", "1 [positive 1/0, small 1/0]");
        assertThat(events("planning_information", "gold"))
                .extracting(event -> event.get("technique").asText())
                .containsExactly("full", "no_op", "merge");
        JsonNode definition = events("flow_definition", "silver").get(0);
        assertThat(definition.at("/inputs/0/name").asText()).isEqualTo("bronze");
        assertThat(definition.get("schema").findValuesAsText("name")).contains("id", "city", "amount");
    }

    @Test
    void countsThatMissedTheEventLogAreFoundAgainOnce() throws IOException {
        defineOffline("""
                sources: {landing: {files: {path: landing, format: json}}}
                tables: {bronze: {streaming: SELECT * FROM STREAM(landing), expect: {odd: id % 2 = 1}}}
                """);
        land("landing/1.json", "{\"id\": 1}", "{\"id\": 2}", "{\"id\": 3}");
        update().exits(0);
        PathUtils.deleteDirectory(folder.resolve("lake/event_log"));
        update().exits(0);
        update().exits(0);

        assertThat(events("flow_progress", "bronze"))
                .extracting(event -> event.at("/expectations/0/passed") + "/" + event.at("/expectations/0/failed"))
                .containsExactly("2/1");
    }

    @Test
    void aFailedFlowSkipsOnlyItsDependants() throws IOException {
        String pipeline = """
                sources:
                  us: {files: {path: us, format: csv}}
                  eu: {files: {path: eu, format: csv}}
                tables:
                  clicks:
                    flows:
                      us: {append: SELECT * FROM STREAM(us)}
                      eu: {append: SELECT * FROM STREAM(eu)}
                    expect: {known: {check: id < %d, on_violation: fail}}
                  counted: {materialized: SELECT count(*) AS n FROM clicks}
                  doubled: {materialized: SELECT n * 2 AS n FROM counted}
                  other: {streaming: SELECT * FROM STREAM(eu)}
                """;
        defineOffline(pipeline.formatted(100));
        land("us/1.csv", "id", "1");
        land("eu/1.csv", "id", "2", "777");

        assertThat(update().exits(1).err())
                .contains("clicks (flow eu) failed", "777", "counted is skipped: It reads clicks", "Failed: clicks\n");
        assertThat(stored("clicks", "id")).containsExactly("1");
        assertThat(stored("other", "id")).containsExactly("2", "777");
        assertThat(status("doubled").get("state").asText()).isEqualTo("skipped");
        assertThat(events("flow_progress", "counted").get(0).get("status").asText())
                .isEqualTo("skipped");

        defineOffline(pipeline.formatted(1000));
        update().exits(0);
        assertThat(stored("doubled", "n")).containsExactly("6");
    }

    @Test
    void aFullRefreshTakesAlongWhatStreamsFromTheTable() throws IOException {
        defineOffline(ORDERS);
        land("landing/1.csv", "id,city,amount", "1,Oslo,10", "2,Oslo,20");
        update().exits(0);

        String changed = ORDERS.replace("SELECT * FROM STREAM(landing)", "SELECT * FROM STREAM(landing) WHERE id > 1");
        defineOffline(changed.replace("    expect:", "    reset_allowed: false\n    expect:"));
        assertThat(update("--full-refresh", "bronze").exits(2).err())
                .contains("bronze feeds silver, which has 'reset_allowed: false'");
        assertThat(stored("bronze", "id")).containsExactly("1", "2");

        defineOffline(changed);
        update("--full-refresh", "bronze", "--refresh", "bronze").exits(0);
        assertThat(stored("silver", "id")).containsExactly("2");
        assertThat(stored("gold", "total")).containsExactly("30");
        update().exits(0);
        assertThat(stored("gold", "total")).containsExactly("20");

        Files.delete(folder.resolve("landing/1.csv"));
        assertThat(update("--full-refresh-all").exits(2).err()).contains("--force");
        assertThat(stored("silver", "id")).containsExactly("2");
    }

    @Test
    void aFlowKeepsItsProgressWhenItChangesLanes() throws IOException {
        String pipeline = """
                  names: {files: {path: names, format: csv}}
                tables:
                  seen: {streaming: "%s"}
                """;
        String alone = "SELECT id, 'alone' AS name FROM STREAM(cities)";
        land("names/all.csv", "id,name", "1,one", "2,two", "3,three");
        define(pipeline.formatted(alone));
        send(city(1, "Oslo", 1));
        update().exits(0);

        define(pipeline.formatted("SELECT id, name FROM STREAM(cities) JOIN names USING (id)"));
        send(city(2, "Lima", 1));
        update().exits(0);

        define(pipeline.formatted(alone));
        send(city(3, "Rome", 1));
        update().exits(0);
        assertThat(stored("seen", "id", "name")).containsExactly("1 alone", "2 two", "3 alone");

        update().exits(0);
        assertThat(stored("_hidden/seen.seen.cities", "id"))
                .as("what is not yet trimmed")
                .containsExactly("3");

        update("--full-refresh", "seen").exits(0);
        assertThat(stored("seen", "id", "name")).containsExactly("1 alone", "2 alone", "3 alone");
        assertThat(folder.resolve("lake/_hidden")).isEmptyDirectory();
    }

    @Test
    void flowsComeAndGoAndOneRunsOnce() throws IOException {
        String backfill = """
                sources:
                  old: {files: {path: old, format: csv}}
                  live: {files: {path: live, format: csv}}
                tables:
                  clicks:
                    flows:
                      backfill: {append: SELECT * FROM old, once: true}
                """;
        land("old/1.csv", "id", "1");
        land("live/1.csv", "id", "2");
        defineOffline(backfill);
        update().exits(0);

        land("old/2.csv", "id", "9");
        defineOffline(backfill + "      live: {append: SELECT * FROM STREAM(live)}\n");
        update().exits(0);
        assertThat(stored("clicks", "id")).containsExactly("1", "2");

        silt("sql", "DELETE FROM clicks WHERE id = 1", "--write").exits(0);
        land("live/2.csv", "id", "3");
        update().exits(0);
        assertThat(stored("clicks", "id")).containsExactly("2", "3");
    }

    @Test
    void changesComeFromAViewWithRulesAndGoOnAsAFeed() throws IOException {
        defineOffline("""
                sources: {landing: {files: {path: landing, format: csv}}}
                functions: {loud: {parameters: s STRING, returns: STRING, sql: upper(s)}}
                views:
                  clean:
                    sql: SELECT id, loud(city) AS city, ts FROM STREAM(landing)
                    expect: {has_id: {check: id IS NOT NULL, on_violation: drop}}
                tables:
                  cities: {apply_changes: {from: clean, keys: id, sequence_by: ts}}
                  audit: {streaming: "SELECT id, city, _change_type AS kind FROM STREAM(CHANGES(cities))"}
                """);
        land("landing/1.csv", "id,city,ts", "1,Oslo,2", "1,Late,1", ",Nowhere,1");
        update().exits(0);
        land("landing/2.csv", "id,city,ts", "1,Lima,3");
        update().exits(0);

        assertThat(stored("cities", "id", "city")).containsExactly("1 LIMA");
        assertThat(stored("audit", "city", "kind"))
                .containsExactly("LIMA update_postimage", "OSLO insert", "OSLO update_preimage");
        assertThat(rows("""
                SELECT rule.dataset, loud(rule.name), sum(rule.failed) FROM event_log,
                LATERAL explode(from_json(get_json_object(details, '$.expectations'), 'array<struct<name string, dataset string, failed long>>')) AS t(rule)
                GROUP BY ALL""")).containsExactly("clean,HAS_ID,1");
    }
}
