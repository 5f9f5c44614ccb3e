package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.log.DeltaLog;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Views on an apply-changes table and on each other, over several updates. */
class IncrementalViewsTest extends GraphWorkspace {
    private static final String ORDERS = """
            sources: {landing: {files: {path: landing, format: json}, schema: "id INT, city STRING, amount INT, ts INT"}}
            tables:
              orders: {apply_changes: {from: landing, keys: id, sequence_by: ts, delete_when: amount = 0}}
              sales: {materialized: "SELECT city, sum(amount) AS total FROM orders GROUP BY city", incremental: require}
            """;

    private int files;

    @Test
    void eachViewFollowsItsInputAndSaysHow() throws IOException {
        defineOffline(ORDERS + """
                  large: {materialized: "SELECT id FROM orders WHERE amount >= 20", incremental: require}
                  middle: {materialized: "SELECT city, median(amount) AS m FROM orders GROUP BY city", incremental: require}
                  leaders: {materialized: "SELECT city FROM sales WHERE total > 25", incremental: require}
                  whole: {materialized: "SELECT count(*) AS n FROM orders", incremental: never}
                """);
        apply("1 Oslo 10", "2 Oslo 20", "3 Lima 5");
        assertPlanned("sales", "full", "not been computed");
        assertThat(Stream.of("orders", "sales", "leaders").map(this::hasChangeFeed))
                .containsExactly(true, true, false);

        apply("4 Lima 40");
        assertPlanned("large", "append", "The rows of orders changed");
        assertThat(stored("leaders", "city")).containsExactly("Lima", "Oslo");

        apply("2 Rome 21", "3 Lima 0");
        assertPlanned("sales", "merge", "The rows of orders changed");
        assertPlanned("leaders", "merge", "The rows of sales changed");
        assertPlanned("middle", "partition", "The rows of orders changed");
        assertPlanned("whole", "full", "incremental: never");
        assertThat(status("middle").get("technique").asText()).isEqualTo("partition");
        assertLastRows();

        update().exits(0);
        assertPlanned("leaders", "no_op", "Neither");

        update("--full-refresh", "orders").exits(0);
        assertPlanned("sales", "full", "orders was rebuilt");
        assertLastRows();
    }

    @Test
    void theChangeFeedOfAnEditedViewHasOnlyWhatChanged() throws IOException {
        defineOffline(ORDERS + """
                  audit: {streaming: "SELECT city, total, _change_type IN ('insert', 'update_postimage') AS came FROM STREAM(CHANGES(sales))"}
                """);
        apply("1 Oslo 10", "2 Lima 20", "3 Rome 5");
        apply("1 Oslo 11", "3 Rome 0");
        assertPlanned("sales", "merge", "The rows of orders changed");
        assertThat(stored("audit", "city", "total", "came"))
                .containsExactly(
                        "Lima 20 true", "Oslo 10 false", "Oslo 10 true", "Oslo 11 true", "Rome 5 false", "Rome 5 true");
    }

    @Test
    void aViewThatGainsAReservedNameLosesItsFeedAndGoesOn() throws IOException {
        String views = """
                  named: {materialized: "SELECT city%s FROM orders", incremental: require}
                  counted: {materialized: "SELECT count(*) AS n FROM named", incremental: require}
                """;
        defineOffline(ORDERS + views.formatted(""));
        apply("1 Oslo 10", "2 Lima 20");
        assertThat(hasChangeFeed("named")).isTrue();
        defineOffline(ORDERS + views.formatted(", 'mine' AS _change_type"));
        apply("3 Rome 5");
        apply("1 Oslo 0");
        assertThat(hasChangeFeed("named")).isFalse();
        assertPlanned("counted", "merge", "The rows of named changed");
        assertThat(stored("counted", "n")).containsExactly("2");
    }

    private void assertLastRows() {
        assertThat(stored("sales", "city", "total")).containsExactly("Lima 40", "Oslo 10", "Rome 21");
        assertThat(stored("large", "id")).containsExactly("2", "4");
        assertThat(stored("middle", "city", "m")).containsExactly("Lima 40.0", "Oslo 10.0", "Rome 21.0");
        assertThat(stored("leaders", "city")).containsExactly("Lima");
        assertThat(stored("whole", "n")).containsExactly("3");
    }

    /** Each order is its id, city and amount. An amount of 0 deletes it. */
    private void apply(String... orders) throws IOException {
        files++;
        land(
                "landing/" + files + ".json",
                Stream.of(orders)
                        .map(order -> "{\"id\": %s, \"city\": \"%s\", \"amount\": %s, \"ts\": %s}"
                                .formatted((Object[]) (order + " " + files).split(" ", -1)))
                        .toArray(String[]::new));
        update().exits(0);
    }

    private void assertPlanned(String view, String technique, String reason) {
        assertThat(events("planning_information", view)).last().satisfies(details -> {
            assertThat(details.get("technique").asText())
                    .as("%s: %s", view, details)
                    .isEqualTo(technique);
            assertThat(details.get("reason").asText()).contains(reason);
        });
    }

    private boolean hasChangeFeed(String table) {
        return DeltaLog.latest(TableFolder.local(folder.resolve("lake").resolve(table)))
                .orElseThrow()
                .changeFeed();
    }
}
