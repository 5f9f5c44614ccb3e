package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.spec.PipelineLoader;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Follows the README of each example, in a copy of it. The one that needs a server is in {@link PostgresTest}. */
class ExamplesTest extends GraphWorkspace {
    private static final Path EXAMPLES = Manual.ROOT.resolve("examples");

    @BeforeEach
    void copyExamples() throws IOException {
        FileUtils.copyDirectory(
                EXAMPLES.toFile(), folder.toFile(), entry -> !entry.getName().matches("lake|\\.silt"));
    }

    @Test
    void noExampleIsLeftOut() throws IOException {
        assertThat(Manual.find("examples", "pipeline.yaml"))
                .map(found -> EXAMPLES.relativize(found.getParent()).toString())
                .containsExactly("dms", "medallion/sql", "medallion/yaml", "postgres");
    }

    @Test
    void theDmsExampleRuns() throws IOException {
        assertThat(follow("dms")).contains("120.50", "Accra");
    }

    @Test
    void theMedallionGivesTheSameTablesInYamlAndInSql() throws IOException {
        assertThat(List.of(follow("medallion/yaml"), follow("medallion/sql")))
                .allSatisfy(
                        printed -> assertThat(printed).contains("3 of 3 passed").containsPattern("Boston +2 +22.20"));

        Map<String, List<String>> tables = tablesOf("medallion/yaml");
        assertThat(tablesOf("medallion/sql")).isEqualTo(tables).hasSize(6);
        String lake = "../medallion/sql/lake/";
        assertThat(tables.get("bronze_orders")).hasSize(1 + 8);
        assertThat(stored(lake + "orders", "id", "product", "total"))
                .containsExactly(
                        "101 Teapot 24.00",
                        "102 Tea 16.20",
                        "103 Mug 19.80",
                        "105 Tea 9.00",
                        "106 Teapot 6.00",
                        "108 Mug 29.70");
        assertThat(stored(lake + "orders_quarantine", "rule", "row"))
                .singleElement()
                .asString()
                .contains("known_product", "107");
        assertThat(tables.get("customers").stream()
                        .skip(1)
                        .map(row -> row.replaceAll("\"\\w+\":|[\"{}]|2026-03-|:00Z", "")))
                .containsExactly(
                        "1,Ada,London,01T08:00,01T18:00",
                        "1,Ada,Paris,01T18:00,02T12:00",
                        "1,Ada,Tokyo,02T12:00,null",
                        "2,Grace H.,Boston,01T08:05,null",
                        "3,Linus,Oslo,01T08:10,02T11:00");
        assertThat(stored(lake + "sales_by_city", "city", "orders", "total"))
                .containsExactly("Boston 2 22.20", "London 1 24.00", "Oslo 1 19.80", "Paris 1 9.00", "Tokyo 1 29.70");
    }

    /** Returns what the commands print. */
    private String follow(String example) throws IOException {
        file = folder.resolve(example).resolve("pipeline.yaml");
        silt("validate").exits(0);
        return Manual.blocks("sh", EXAMPLES.resolve(example).resolve("README.md")).stream()
                .flatMap(block -> block.commands().stream())
                .map(words -> silt(words.get(0), words.stream().skip(2).toArray(String[]::new))
                        .exits(0)
                        .out())
                .collect(Collectors.joining());
    }

    private Map<String, List<String>> tablesOf(String example) {
        Pipeline pipeline = PipelineLoader.load(folder.resolve(example).resolve("pipeline.yaml"), null, Map.of());
        return pipeline.tables().stream()
                .collect(Collectors.toMap(
                        Table::name,
                        table -> dump(pipeline.storage().resolve(table.name()).toPath())));
    }
}
