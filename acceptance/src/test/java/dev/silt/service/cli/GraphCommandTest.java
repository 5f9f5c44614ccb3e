package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphCommandTest {
    @TempDir
    Path folder;

    private String graph(String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("pipeline.yaml"), """
                name: shop
                storage: lake
                sources:
                  changes: {kafka: {topic: changes, format: debezium-json}}
                  end: {files: {path: in, format: json}}
                replicate: {changes: {}}
                tables:
                  total: {materialized: SELECT count(*) AS n FROM paid JOIN clicks_quarantine}
                  clicks:
                    flows:
                      live: {append: SELECT * FROM STREAM(end)}
                      old__: {append: SELECT * FROM end, once: true}
                views:
                  paid: SELECT * FROM orders
                sinks:
                  out: {changes: total, kafka: {topic: out}, keys: n}
                """);
        return new Invocation(Stream.concat(Stream.of("graph", file.toString()), Stream.of(options))
                        .toArray(String[]::new))
                .exits(0)
                .out();
    }

    @Test
    void printsEachNodeAfterItsInputs() throws IOException {
        assertThat(graph()).isEqualToNormalizingNewlines("""
                changes (kafka source)
                end (files source)
                orders (replicated table)
                  <- STREAM(changes) [flow changes]
                paid (view)
                  <- orders
                clicks (streaming table)
                  <- STREAM(end) [flow live]
                  <- end [flow old__, once]
                clicks_quarantine (quarantine)
                  <- STREAM(clicks)
                total (materialized view)
                  <- paid, clicks_quarantine
                out (sink)
                  <- STREAM(CHANGES(total))
                changes.* (replicated table)
                  <- STREAM(changes) [flow changes]
                """);
        assertThat(folder).isDirectoryNotContaining("glob:**/lake");
    }

    @Test
    void keepsNamesAsTextInMermaid() throws IOException {
        assertThat(graph("--format", "mermaid").lines())
                .startsWith("flowchart LR")
                .contains(
                        "  n1([\"end<br>files source\"])",
                        "  n8[(\"changes#46;#42;<br>replicated table\")]",
                        "  n1 -.->|\"flow old#95;#95;, once\"| n4",
                        "  n6 -->|\"changes\"| n7");
    }

    @Test
    void printsJson() throws IOException {
        ObjectMapper json = new ObjectMapper();
        JsonNode graph = json.readTree(graph("--format", "json"));
        assertThat(graph.get("nodes")).hasSize(9);
        assertThat(graph.get("flows")).contains(json.readTree("""
                {"name": "old__", "once": true, "inputs": [{"name": "end", "kind": "files_source", "read": "whole"}],
                 "output": {"name": "clicks", "kind": "streaming_table"}}"""));
    }
}
