package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RefreshTest extends Workspace {
    private static final String TABLES = """
            tables:
              towns: {apply_changes: $CITIES, where: id > 0}}
              kept: {reset_allowed: false, apply_changes: $CITIES, where: id > 0}}
            """;

    @BeforeEach
    void fill() throws IOException {
        define(TABLES);
        send(city(1, "Oslo", 1), city(2, "Lima", 1), city(3, "Pune", 1));
    }

    @Test
    void aFullRefreshRebuildsOnlyWhatAllowsIt() throws IOException {
        silt("run", "--once", "--refresh", "kept").exits(0);
        assertThat(status("towns").get("state").asText()).isEqualTo("new");
        assertThat(status("towns").get("lag").asInt()).isEqualTo(3);
        silt("run", "--once").exits(0);

        define(TABLES.replace("id > 0", "id > 2"));
        assertThat(silt("run", "--once", "--full-refresh", "towns,kept")
                        .exits(2)
                        .err())
                .contains("reset_allowed");
        assertThat(status("towns").get("rows").asInt()).isEqualTo(3);
        silt("run", "--once", "--full-refresh-all").exits(0);
        assertThat(rows("SELECT max(city), count(*), (SELECT count(*) FROM kept) FROM towns"))
                .containsExactly("Pune,1,3");
    }

    @Test
    void aFullRefreshThatWouldLoseRowsNeedsForce() throws IOException {
        silt("run", "--once").exits(0);
        broker.expireBefore(topic, 2);
        assertThat(silt("run", "--once", "--full-refresh", "towns").exits(2).err())
                .contains("--force");
        assertThat(status("towns").get("rows").asInt()).isEqualTo(3);
        silt("run", "--once", "--full-refresh", "towns", "--force").exits(0);
        assertThat(status("towns").get("rows").asInt()).isEqualTo(1);
    }

    @Test
    void soDoesOneThatWouldSkipToTheEndOrHidesBehindANewFlowName() throws IOException {
        silt("run", "--once").exits(0);
        define("tables: {towns: {apply_changes: $CITIES, start_from: latest}}}");
        assertThat(silt("run", "--once", "--full-refresh-all").exits(2).err())
                .contains("start_from: latest", "--force");

        broker.expireBefore(topic, 2);
        define("tables: {towns: {flows: {renamed: {apply_changes: $CITIES}}}}}");
        assertThat(silt("run", "--once", "--full-refresh-all").exits(2).err()).contains("--force");
        assertThat(status("towns").get("rows").asInt()).isEqualTo(3);
    }

    @Test
    void compactedTopicNeedsForce() throws IOException {
        topic = broker.newTopic(Map.of("cleanup.policy", "compact"));
        define("tables: {history: {apply_changes: $CITIES, scd_type: 2}}}");
        send("1^" + city(1, "Oslo", 1));
        silt("run", "--once").exits(0);
        assertThat(silt("run", "--once", "--full-refresh", "history").exits(2).err())
                .contains("is compacted", "--force");
    }
}
