package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FirstStepsTest extends Workspace {
    @Test
    void theDemoPlacesItsLateEvents() {
        Invocation demo = new Invocation("demo", "--seconds", "0").exits(0);
        assertThat(demo.err()).containsPattern("The web page is at http://127.0.0.1:\\d+/");
        String printed = demo.out();
        assertThat(printed.lines()
                        .map(line -> line.replaceAll("2026-03-02 ", "").replaceAll(" {2,}", "|")))
                .containsSequence(
                        "1|Ada|London|09:00:00|09:20:00",
                        "1|Ada|Paris|09:20:00|09:40:00",
                        "1|Ada|Tokyo|09:40:00|NULL",
                        "2|Grace H.|Boston|09:05:00|NULL",
                        "3|Linus|Oslo|09:10:00|09:50:00");
        assertThat(printed)
                .containsPattern("new +600 ")
                .containsPattern("paid +600 ")
                .containsPattern("shipped +600 ")
                .containsPattern("positive_amount +4001 +3\\n")
                .containsPattern("usual_amount +3964 +40\\n");
    }

    @Test
    void theStarterRunsAsItStandsAndTakesTheMessageThatItShows() throws IOException {
        new Invocation("init", folder.toString()).exits(0);
        assertThat(new Invocation("init", folder.toString()).exits(2).err()).contains("already exists");
        silt("validate", "--connect").exits(0);
        assertThat(status("orders").get("state").asText()).isEqualTo("new");
        assertThat(folder.toFile().list()).containsExactly("pipeline.yaml");

        silt("run", "--once").exits(0);
        assertThat(rows("SELECT count(*) FROM orders")).containsExactly("0");
        Files.writeString(file, Files.readString(file) + "http: {port: 0}\n");
        try (Invocation run = silt("run")) {
            String message = Files.readString(file)
                    .split("A message: ")[1]
                    .lines()
                    .findFirst()
                    .orElseThrow();
            SharedBroker.send(run.wordAfter("listens on"), "shop.orders", List.of(message));
            awaitStatus("orders_history", "rows", 1);
            assertThat(silt("validate", "--connect").exits(0).out()).contains("order_events: ready");
            run.stop().exits(0);
        }
        assertThat(status("orders_history").get("lag").asText()).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"validate", "run"})
    void mistakesInKeysAndInExpressionsComeAtOnce(String command) throws IOException {
        define("""
                tables:
                  a: {apply_changes: $CITIES, scd_typ: 2}}
                  b: {apply_changes: $CITIES, where: cty = 'Oslo'}}
                """);
        Invocation refused = silt(command).exits(2);
        assertThat(refused.err()).contains(file + ":8: ", "'scd_type'", file + ":9: ", "cty");
        assertThat(refused.out()).isEmpty();
        assertThat(folder.toFile().list()).containsExactly("pipeline.yaml");
    }

    @Test
    void validateNamesAMissingTopicOnlyWhenItConnects() throws IOException {
        define("""
                  absent: {kafka: {topic: no.such.topic, format: json}}
                tables: {a: {apply_changes: $CITIES}}}
                """);
        silt("validate").exits(0);
        assertThat(silt("validate", "--connect").exits(2).out())
                .contains("cities: ready")
                .containsPattern("absent: .*no.such.topic");
    }

    @Test
    void wrongUsageIsExplained() throws IOException {
        define("tables: {towns: {apply_changes: $CITIES}}}");
        assertThat(new Invocation().exits(2).err()).contains("Usage");
        assertThat(new Invocation("run", "--help").exits(0).out()).contains("--full-refresh");
        assertThat(new Invocation("run", folder.resolve("absent.yaml").toString())
                        .exits(2)
                        .err())
                .contains("does not exist");
        assertThat(silt("run", "--refresh", "town").exits(2).err()).contains("Did you mean 'towns'?");
        assertThat(silt("run", "--force").exits(2).err()).contains("only to a full refresh");
        assertThat(silt("resume", "towns").exits(2).err()).contains("not been written");
    }
}
