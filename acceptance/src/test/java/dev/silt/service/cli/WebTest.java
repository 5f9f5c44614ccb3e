package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.silt.service.web.Browser;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The page and its JSON, from a real run. */
class WebTest extends Workspace {
    private static final String SECRET = "s3cr3t\\value";
    private static final String UNMARKED = "pepper-value";

    private URI page;

    private JsonNode api(String path) throws IOException {
        HttpResponse<String> answer = get(page.resolve("api/" + path));
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        assertThat(answer.body()).doesNotContain("s3cr3t", UNMARKED, "hunter2");
        return new ObjectMapper().readTree(answer.body());
    }

    private JsonNode node(String id) throws IOException {
        return api("overview")
                .get("nodes")
                .valueStream()
                .filter(node -> node.get("id").asText().equals(id))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The overview lacks " + id));
    }

    private static long sum(JsonNode numbers) {
        return numbers.valueStream().mapToLong(JsonNode::asLong).sum();
    }

    @Test
    void itShowsARunAndNoneOfItsSecrets() throws IOException {
        environment.putAll(Map.of("API_TOKEN", SECRET, "PEPPER", UNMARKED));
        define("""
                variables: {mixer: "${API_TOKEN}"}
                tables:
                  towns:
                    apply_changes: $CITIES, select: {code: "md5(city || '${PEPPER}${UNSET:-hunter2}')"}}
                    expect: {named: {check: "city <> ''", on_violation: drop}}
                  strict:
                    apply_changes: $CITIES, select: {code: "CAST(city || r'${mixer}' AS INT)"}}
                  census:
                    materialized: SELECT count(*) AS towns FROM towns WHERE city <> '${PEPPER}'
                """);
        send(city(1, "<b>Oslo</b>", 5), city(2, "Lima", 5), city(3, "", 5));
        try (Invocation run = silt("run")) {
            page = URI.create(run.wordAfter("The web page is at"));
            Invocation.eventually(
                    () -> assertThat(node("table/strict").get("state").asText()).isEqualTo("failed"));
            assertThat(node("table/strict").at("/error/problem").asText()).contains("${API_TOKEN}");
            assertThat(node("table/strict").at("/error/remedy").asText()).contains("on_bad_record", "--skip");
            Invocation.eventually(
                    () -> assertThat(node("table/strict").at("/lag/messages").asLong())
                            .isEqualTo(3));

            Invocation.eventually(() ->
                    assertThat(sum(api("charts?id=table/towns").get("rows"))).isEqualTo(2));
            JsonNode charts = api("charts?id=table/towns&period=24h");
            assertThat(sum(charts.at("/rules/0/failed"))).isEqualTo(1);
            assertThat(charts.get("delay").valueStream()).anyMatch(JsonNode::isNumber);
            Invocation.eventually(
                    () -> assertThat(node("table/towns").at("/lag/messages").toString())
                            .isEqualTo("0"));
            JsonNode towns = api("details?id=table/towns");
            assertThat(towns.at("/stored/rows").asLong()).isEqualTo(2);
            assertThat(towns.at("/stored/columns").findValuesAsText("name"))
                    .containsExactly("id", "city", "ts", "code");
            assertThat(towns.get("definition").findValuesAsText("value")).contains("md5(city || '${PEPPER}${UNSET}')");
            assertThat(api("details?id=source/cities").get("definition").findValuesAsText("value"))
                    .contains(topic);
            assertThat(api("graph")
                            .get("lines")
                            .valueStream()
                            .map(line -> line.at("/to/0").asText()))
                    .containsExactlyInAnyOrder("table/towns", "table/strict", "table/census");

            Invocation.eventually(() -> assertThat(api("events?level=ERROR").findValuesAsText("table"))
                    .contains("strict"));
            assertThat(api("events?text=s3cr3t").get("events")).isEmpty();
            Invocation.eventually(() -> assertThat(
                            api("details?id=table/census").at("/refresh/reason").isTextual())
                    .isTrue());
            assertThat(api("events").findValuesAsText("type")).contains("update_progress", "planning_information");
            lookInABrowser();
            run.stop().exits(1);
        }
    }

    private void lookInABrowser() throws IOException {
        try (Browser browser = new Browser()) {
            browser.open(page + "#/table/strict");
            browser.awaitText("#panel .trouble", "<b>Oslo</b>", "What to do", "on_bad_record");
            browser.awaitText("#scene", "census", "towns", "failed");
            browser.screenshot("failed");
            browser.click("#list a[title=census]");
            browser.awaitText("#panel", "Last refresh", "technique", "city <> '${PEPPER}'", "BIGINT");
            browser.screenshot("view");
            browser.click("#list a[title=towns]");
            Browser.eventually(() -> assertThat(browser.texts("#panel canvas")).hasSize(3));
            assertThat(browser.complaints()).isEmpty();
            assertThat(browser.requests()).isNotEmpty().allMatch(url -> url.startsWith(page.toString()));
        }
    }

    @Test
    void aTriggeredRunKeepsItsPageBetweenUpdates() throws IOException {
        define("""
                trigger: {cron: "0 0 1 1 *"}
                tables: {towns: {apply_changes: $CITIES}}}
                """);
        try (Invocation run = silt("run")) {
            page = URI.create(run.wordAfter("The web page is at"));
            run.wordAfter("The next update is at");
            assertThat(node("table/towns").get("state").asText()).isEqualTo("waiting");
            assertThat(api("details?id=table/towns").get("definition").findValuesAsText("key"))
                    .contains("sequence_by");
        }
    }

    @Test
    void itRefusesOtherSitesAndBadRequests() throws IOException {
        define("tables: {towns: {apply_changes: $CITIES}}}");
        Files.writeString(file, Files.readString(file).replace("port: 0", "port: 0, allowed_hosts: Ops.example"));
        try (Invocation run = silt("run")) {
            page = URI.create(run.wordAfter("The web page is at"));
            for (String path : List.of("/", "/api/overview", "/metrics")) {
                for (String host : List.of("localhost:1", "127.0.0.1", "[::1]:80", "ops.example:443")) {
                    assertThat(raw("GET " + path, host)).startsWith("HTTP/1.1 200");
                }
                for (String host : List.of("other.example", "localhost.other.example", "127.0.0.1.other.example:1")) {
                    assertThat(raw("GET " + path, host))
                            .startsWith("HTTP/1.1 403")
                            .contains("http.allowed_hosts");
                }
            }
            assertThat(raw("POST /api/overview", "localhost")).startsWith("HTTP/1.1 405");
            for (String name : List.of("../cli/starter.yaml", "%2e%2e/web/main.js", "Api.class", "absent.js", "")) {
                assertThat(raw("GET /assets/" + name, "localhost")).startsWith("HTTP/1.1 404");
            }
            for (String query : List.of(
                    "details",
                    "details?id=table/..",
                    "charts?id=table/towns&period=9y",
                    "events?level=x",
                    "events?before=1")) {
                assertThat(raw("GET /api/" + query, "localhost"))
                        .startsWith("HTTP/1.1 400")
                        .contains("Give ");
            }
            assertThat(get(page).headers().firstValue("Content-Security-Policy").orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
        }
    }

    /** Java's client will not send a Host header of one's own. */
    private String raw(String request, String host) throws IOException {
        try (Socket socket = new Socket(page.getHost(), page.getPort())) {
            String head = request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
