package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.silt.spec.PipelineLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** Loads each pipeline and statement of the README and the docs, and runs those that need no database. */
class ManualTest extends GraphWorkspace {
    private static final YAMLMapper YAML = new YAMLMapper();

    /** One row that suits every pipeline. A page that reads another column adds it here. */
    private static final String ROW = """
            {"id": 1, "status": "paid", "amount": 1200.5, "price": 3, "email": "a@example.com", "city": "Oslo", "region": "eu", \
            "op": "INSERT", "ts": 1, "updated_at": 1, "day": "2026-02-01", "page": "/shop/tea", "user_id": 1, "is_bot": false}""";

    /** The Delta sources that the row does not suit. The later click moves a watermark past the earlier one. */
    private static final Map<String, String> DELTA_ROWS = Map.of(
            "pages", "'/tea' AS page, 'Tea' AS title",
            "clicks", "'/tea' AS page, explode(array(timestamp'2026-02-01', timestamp'2026-02-02')) AS ts");

    /** The surroundings of a block that shows only some keys, by its first. */
    private static final Map<String, String> SURROUNDINGS = Map.of(
            "mask",
                    "{replicate: {db: {}}, sources: {db: {database: {url: 'postgresql://silt@localhost/shop', <<: %s}}}}",
            "database", "{replicate: {db: {}}, sources: {db: %s}}",
            "properties", "{tables: {one: {materialized: SELECT 1 AS one, <<: %s}}}",
            "notifications", "{tables: {one: {materialized: SELECT 1 AS one}}, <<: %s}",
            "kafka", "{tables: {one: {materialized: SELECT 1 AS one}}, <<: %s}",
            "spark", "{tables: {one: {materialized: SELECT 1 AS one}}, <<: %s}",
            "catalog", "{tables: {one: {materialized: SELECT 1 AS one}}, <<: %s}",
            "hadoop", "{tables: {one: {materialized: SELECT 1 AS one}}, <<: %s}",
            "sources", "{tables: {one: {materialized: SELECT 1 AS one}}, <<: %s}");

    /** The chart's tests render the blocks that hold its values. */
    static List<Manual.Block> pipelines() throws IOException {
        return Manual.blocks("yaml").stream()
                .filter(block -> !block.text().startsWith("# values"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pipelines")
    void everyPipelineLoadsAndEveryCompleteOneRuns(Manual.Block block) throws IOException {
        JsonNode keys = yaml(block.text());
        boolean complete = keys.has("name");
        Files.writeString(
                file,
                complete
                        ? block.text()
                        : "name: part\nstorage: lake\n<<: "
                                + SURROUNDINGS.get(keys.fieldNames().next()).formatted(keys));
        landSqlOf(block.page());
        for (JsonNode jar : keys.findPath("jars")) {
            land(jar.asText(), "");
        }
        Stream.of("PGPASSWORD", "PASSWORD", "REGISTRY_PASSWORD", "MASK_SALT", "WEBHOOK_TOKEN")
                .forEach(name -> environment.put(name, "a secret of some length"));
        // A part of a pipeline is only validated, so nothing is posted.
        environment.put("WEBHOOK_URL", "http://127.0.0.1/hook");
        ObjectNode pipeline = (ObjectNode) yaml(Files.readString(file));

        silt("validate").exits(0);
        assertThat(JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                        .getSchema(Files.readString(Manual.ROOT.resolve("docs/pipeline.schema.json")))
                        .validate(pipeline))
                .isEmpty();
        if (keys.has("tests")) {
            silt("test").exits(0);
        } else if (complete && keys.findPath("database").isMissingNode()) {
            run(pipeline);
        }
    }

    /** Its topics become new ones on the tests' broker, its storage a local folder, and each source gets the row. */
    private void run(ObjectNode pipeline) throws IOException {
        pipeline.putObject("kafka").put("bootstrap_servers", broker.address());
        pipeline.put("storage", "lake").remove("catalog");
        land("landing/orders/1.json", ROW);
        for (Map.Entry<String, JsonNode> entry : pipeline.path("sources").properties()) {
            JsonNode source = entry.getValue();
            if (source.get("kafka") instanceof ObjectNode kafka) {
                boolean changes = kafka.get("format").asText().equals("debezium-json");
                SharedBroker.send(
                        broker.address(),
                        renew(kafka),
                        List.of(changes ? "{\"id\": 1}^{\"op\": \"c\", \"after\": " + ROW + "}" : ROW));
            } else if (source.get("delta") instanceof ObjectNode delta) {
                String table = "delta_" + entry.getKey();
                defineOffline("tables: {%s: {streaming: \"SELECT %s FROM STREAM(json.`landing`)\"}}"
                        .formatted(table, DELTA_ROWS.getOrDefault(entry.getKey(), "*")));
                update().exits(0);
                delta.put("path", "lake/" + table);
            } else if (source.at("/files/format").asText().equals("csv")) {
                land(source.at("/files/path").asText() + "/1.csv", "id;price", "1;3");
            }
        }
        pipeline.path("sinks").forEach(sink -> renew((ObjectNode) sink.get("kafka")));
        Files.writeString(file, pipeline.toPrettyString());
        assertFillsEveryTable();
    }

    private void landSqlOf(Path page) throws IOException {
        land(
                "sql/page.sql",
                Manual.blocks("sql", page).stream().map(Manual.Block::text).toArray(String[]::new));
    }

    private void assertFillsEveryTable() {
        update().exits(0);
        assertThat(PipelineLoader.load(file, null, environment).tables())
                .isNotEmpty()
                .allSatisfy(table ->
                        assertThat(stored(table.name())).as(table.name()).isNotEmpty());
    }

    private String renew(ObjectNode kafka) {
        String fresh = broker.newTopic();
        kafka.remove(List.of("topics", "topic_pattern"));
        kafka.put("topic", fresh);
        return fresh;
    }

    private static JsonNode yaml(String text) {
        return YAML.valueToTree(new Yaml().load(text));
    }

    @Test
    void theSqlOfTheReadmeRuns() throws IOException {
        landSqlOf(Manual.ROOT.resolve("README.md"));
        land("landing/1.csv", "city,amount", "Oslo,3", "Oslo,4", "Lima,0");
        defineOffline("include: sql/*.sql");
        assertFillsEveryTable();
        assertThat(stored("sales", "city", "total")).containsExactly("Oslo 7");
    }

    /** The SQL for database servers is not Spark's. */
    @Test
    void everyOtherBlockOfSqlIsIncludedByAPipelineOnItsPage() throws IOException {
        List<Path> including = pipelines().stream()
                .filter(block -> block.text().contains("include: sql/"))
                .map(Manual.Block::page)
                .toList();
        assertThat(Manual.blocks("sql"))
                .filteredOn(block -> Stream.of("postgres.md", "mysql.md", "event-log.md", "runbook.md", "README.md")
                        .noneMatch(block::isOn))
                .isNotEmpty()
                .allMatch(block -> including.contains(block.page()));
    }

    @Test
    void everyStatementOnACommandLineParses() throws IOException {
        assertThat(Manual.blocks("sh").stream().flatMap(block -> block.commands().stream()))
                .filteredOn(words -> words.get(0).equals("sql"))
                .isNotEmpty()
                .allSatisfy(words -> assertThatCode(() -> CatalystSqlParser$.MODULE$.parsePlan(words.get(2)))
                        .doesNotThrowAnyException());
    }

    @Test
    void theQueriesOfTheEventLogTellWhatHappened() throws IOException {
        defineOffline("""
                sources: {landing: {files: {path: landing, format: csv}}}
                tables:
                  bronze: {streaming: SELECT * FROM STREAM(landing), expect: {odd: {check: id % 2 = 1, on_violation: drop}}}
                  strict: {streaming: SELECT * FROM STREAM(landing), expect: {small: {check: id < 5, on_violation: fail}}}
                  total: {materialized: SELECT count(*) AS n FROM bronze}
                """);
        land("landing/1.csv", "id", "1", "2", "3");
        update().exits(0);
        land("landing/2.csv", "id", "777");
        update().exits(1);

        List<List<String>> results = Manual.blocks("sql", Manual.ROOT.resolve("docs/event-log.md")).stream()
                .map(block -> rows(block.text()))
                .toList();
        assertThat(results).hasSize(4);
        assertThat(results.get(0))
                .map(line -> line.replace("\"", ""))
                .containsExactlyInAnyOrder("bronze,bronze,landing", "strict,strict,landing", "total,total,bronze");
        // The two updates may fall in different hours and days.
        assertThat(sums(results.get(1), 0, 2)).containsEntry("bronze", 3).containsEntry("strict", 3);
        assertThat(sums(results.get(2), 2, 3)).isEqualTo(Map.of("odd", 3, "small", 3));
        assertThat(sums(results.get(2), 2, 4)).isEqualTo(Map.of("odd", 1, "small", 0));
        assertThat(results.get(3)).anySatisfy(line -> assertThat(line).contains(",strict,", "small", "777"));

        List<Manual.Block> runbook = Manual.blocks("sql", Manual.ROOT.resolve("docs/runbook.md"));
        assertThat(runbook).hasSize(2);
        assertThat(rows(runbook.get(0).text()))
                .anySatisfy(line -> assertThat(line).contains(",strict,", "small"));
        assertThat(rows(runbook.get(1).text()))
                .anySatisfy(line -> assertThat(line).contains(",total,", "full"));
    }

    private static Map<String, Integer> sums(List<String> lines, int key, int value) {
        return lines.stream()
                .map(line -> line.split(",", -1))
                .filter(cells -> !cells[value].isEmpty())
                .collect(Collectors.toMap(cells -> cells[key], cells -> Integer.valueOf(cells[value]), Integer::sum));
    }
}
