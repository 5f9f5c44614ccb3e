package dev.silt.ingest.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.error.UserError;
import dev.silt.ingest.RecordingSink;
import dev.silt.spec.model.Format;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFilesTest {
    private static final List<String> BOTH = List.of("{n=1, s=é}", "{n=2, s=}{}");

    private final Landing landing;

    JsonFilesTest(@TempDir Path root) {
        landing = new Landing(root);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF{'n':1,'s':'é'}\r\n\r\n{'n':2,'s':'}{'}\r\n",
                "{'n':1,'s':'é'}\r{'n':2,'s':'}{'}",
                "{'n':1,'s':'é'}{'n':2,'s':'}{'}",
                "{\n  'n': 1,\n  's': 'é'\n},\n{\n  'n': 2,\n  's': '}{'\n}",
                " [ {'n':1,'s':'é'} , {'n':2,'s':'}{'} ] ",
                "[{'n':1,'s':'é'}]\n[]\n[{'n':2,'s':'}{'}]"
            })
    void everyLayoutGivesTheSameRows(String text) {
        assertThat(landing.write("a.json", text).update().rows()).isEqualTo(BOTH);
        assertThat(landing.sink.rejected()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"UTF-16,UTF-8", "x-UTF-16LE-BOM,UTF-8", "windows-1252,windows-1252"})
    void aMarkOrTheOptionGivesTheEncoding(String written, String option) {
        landing.options.put("encoding", option);
        landing.write("a.json", "{\"n\":1,\"s\":\"é\"}\n{\"n\":2,\"s\":\"}{\"}".getBytes(Charset.forName(written)));
        assertThat(landing.update().rows()).isEqualTo(BOTH);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'n':",
                "{'n':3,",
                "{'n':3,'s':'cut",
                "{'n':[",
                "[INFO] started",
                "42",
                "{'n':3} x",
                "{'n':3}}",
                "{n:3}"
            })
    void aBrokenLineIsOneBadRecordWithItsText(String broken) {
        assertThat(landing.write("a.json", "{'n':1,'s':'é'}", broken, "{'n':2,'s':'}{'}")
                        .update()
                        .rows())
                .isEqualTo(BOTH);
        BadRecord bad = landing.sink.rejected().get(0);
        assertThat(landing.sink.rejected()).hasSize(1);
        assertThat(bad.record().place()).isEqualTo("file a.json, row 2");
        assertThat(bad.record().value()).asString(StandardCharsets.UTF_8).isEqualTo(broken.replace('\'', '"'));
    }

    @Test
    void takesNumbersThatAreNotFinite() {
        landing.options.put("schema_hints", "f FLOAT");
        assertThat(landing.write("a.json", "{'n':NaN,'f':Infinity}", "{'n':1.5}", "{'n':-Infinity}")
                        .update()
                        .rows())
                .containsExactly("{n=NaN, f=Infinity}", "{n=1.5}", "{n=-Infinity}");
    }

    @Test
    void objectsWhoseNamesVaryNeedAMap() {
        landing.write(
                "a.json",
                IntStream.range(0, 50)
                        .mapToObj(row -> IntStream.range(0, 100)
                                .mapToObj(key -> "'" + row + "-" + key + "':1")
                                .collect(Collectors.joining(",", "{'m':{", "}}")))
                        .toArray(String[]::new));
        assertThatThrownBy(landing::update).isInstanceOf(UserError.class).hasMessageContaining("Give it a MAP type");
        landing.options.put("schema_hints", "m MAP<STRING, INT>");
        assertThat(landing.update().rows()).hasSize(50).noneMatch(row -> row.contains("_rescued_data"));
    }

    @Test
    void aDateThatCanBeReadTwoWaysNeedsItsFormat() {
        landing.schema = "day DATE";
        landing.write("a.json", "{'day':'31 Jan 2024'}", "{'day':'01/02/2024'}", "{'day':'2024-03-04'}")
                .update();
        assertThat(landing.sink.rejected())
                .singleElement()
                .extracting(BadRecord::reason)
                .asString()
                .contains("01/02/2024", "date_format");
        landing.options.put("dateFormat", "dd/MM/yyyy");
        assertThat(landing.write("b.json", "{'day':'01/02/2024'}").update().rows())
                .containsExactly("{day=2024-01-31}", "{day=2024-03-04}", "{day=2024-02-01}");
    }

    @Test
    void refusesWhatIsPastALimitOrNotText() {
        landing.write("a.json", "{'n':" + "[".repeat(100) + "]".repeat(100) + "}")
                .write("b.json", "{\"s\":\"é\"}".getBytes(StandardCharsets.ISO_8859_1))
                .write("c.json.gz", "{}")
                .write("d.json", "{'rows':[" + "{'n':1},".repeat(5_000_000));
        assertThatThrownBy(landing::update)
                .isInstanceOf(UserError.class)
                .hasMessageContaining("c.json.gz is cut off or damaged");
        assertThat(landing.sink.rejected())
                .extracting(BadRecord::reason)
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("past a limit"),
                        reason -> assertThat(reason).contains("option encoding"));
        landing.glob = "*.json";
        assertThatThrownBy(landing::update).isInstanceOf(UserError.class).hasMessageContaining("record of more than");
    }

    @ParameterizedTest
    @ValueSource(ints = {17_000_000, 21_000_000})
    void aRecordJustPastTheLimitIsRefusedLikeAHugeOne(int characters) throws IOException {
        landing.write("a.json", "{'a':'" + "x".repeat(characters) + "'}\n");
        assertThatThrownBy(landing::update)
                .isInstanceOf(UserError.class)
                .hasMessageContaining("a.json has a JSON record of more than");
    }

    @Test
    void decodesAQuarantinedRecordAgainWithoutItsFile() throws IOException {
        Change first = landing.write("h=1/a.json", "{'n':1}").update().changes().get(0);
        Files.delete(landing.path.resolve("h=1/a.json"));
        RecordingSink again = new RecordingSink();
        FileFeed.decode(landing.source(), first.record(), first.shape(), again);
        FileFeed.decode(landing.source(), SourceRecord.inFile("a.json", 1, 0, new byte[] {'{'}), first.shape(), again);
        assertThat(again.rows()).containsExactly("{n=1, h=1, _rescued_data=null}");
        assertThat(again.reasons()).singleElement().asString().contains("not valid JSON");
    }

    @Test
    void aChangeFormatRemembersItsOrderAcrossRestarts() {
        landing.format = Format.DEBEZIUM_JSON;
        landing.write("a.json", change("c", 1, "bin.000002", 1000), change("d", 1, "bin.000003", 2000), "null")
                .update();
        assertThat(landing.sink.changes())
                .extracting(Change::operation)
                .containsExactly(Operation.UPSERT, Operation.DELETE);
        assertThat(landing.sink.rejected()).isEmpty();
        assertThat(FileSchemas.peek(landing.source()).orElseThrow().toDDL()).isEqualTo("id BIGINT");
        landing.write("b.json", change("c", 2, "bin.000001", 9000));
        assertThatThrownBy(landing::update)
                .isInstanceOf(UserError.class)
                .hasMessageContaining("start over at file b.json, row 1");
    }

    static String change(String operation, int id, String binlog, long millis) {
        return "{'op':'" + operation + "','" + (operation.equals("d") ? "before" : "after") + "':{'id':" + id
                + "},'source':{'connector':'mysql','db':'shop','table':'t','file':'" + binlog + "','pos':4,'ts_ms':"
                + millis + "}}";
    }
}
