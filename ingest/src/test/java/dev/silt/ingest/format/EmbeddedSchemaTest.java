package dev.silt.ingest.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.RecordingSink;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmbeddedSchemaTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int32  | io.debezium.time.Date           | 19439                |               | date          | 2023-03-23
            int32  | io.debezium.time.Date           | -2147472692          |               | date          | 9999-12-31
            int32  | io.debezium.time.Date           | 19439                | STRING        | string        | 2023-03-23
            int32  | io.debezium.time.Date           | 1                    | TIMESTAMP     | timestamp     | 1970-01-02T00:00:00Z
            int64  | io.debezium.time.Timestamp      | 1500                 |               | timestamp_ntz | 1970-01-01T00:00:01.500Z
            int64  | io.debezium.time.Timestamp      | 1500                 | BIGINT        | bigint        | 1500
            int64  | io.debezium.time.Timestamp      | -9223372036832400000 |               | timestamp_ntz | 0001-01-01T00:00:00Z
            int64  | io.debezium.time.MicroTimestamp | 1500                 | TIMESTAMP     | timestamp     | 1970-01-01T00:00:00.001500Z
            int64  | io.debezium.time.MicroTimestamp | 9223372036825200000  |               | timestamp_ntz | 9999-12-31T23:59:59.999999Z
            int64  | io.debezium.time.NanoTimestamp  | -1                   |               | timestamp_ntz | 1969-12-31T23:59:59.999999Z
            string | io.debezium.time.ZonedTimestamp | '2023-03-23T07:10:00+02:00' |        | timestamp     | 2023-03-23T05:10:00Z
            string | io.debezium.time.IsoDate        | '2023-03-23Z'        |               | date          | 2023-03-23
            int32  | io.debezium.time.Time           | -5                   |               | bigint        | -5000
            struct | io.debezium.data.VariableScaleDecimal | {'scale':2,'value':'AJY='} |   | string        | 1.5
            struct | io.debezium.data.VariableScaleDecimal | {'scale':2,'value':'AJY='} | DOUBLE | double   | 1.5
            string | io.debezium.data.Uuid           | 'a-b'                |               | string        | a-b
            bytes  |                                 | 'aGk='               | STRING        | string        | hi
            int16  |                                 | 7                    | DECIMAL(5,1)  | decimal(5,1)  | 7.0
            """)
    void decodesByLogicalType(
            String physical,
            @Nullable String logical,
            String json,
            @Nullable String declared,
            String type,
            String value) {
        String field = "{'field':'v','type':'" + physical + "','name':'" + logical + "'}";
        RecordingSink sink = Partition.json(declared == null ? null : "v " + declared)
                .add(Partition.wrapped(field, "{'v':" + json + "}"))
                .deliver();
        assertThat(sink.rows()).containsExactly("{v=" + value + "}");
        assertThat(sink.changes().get(0).shape().schema().simpleString()).isEqualTo("struct<v:" + type + ">");
    }

    @Test
    void takesADecimalsScaleFromTheMessageAndNeverRoundsIt() {
        String field =
                "{'field':'v','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'3'}}";
        RecordingSink sink = Partition.json("v DECIMAL(10,2)")
                .add(Partition.wrapped(field, "{'v':'BM4='}"), Partition.wrapped(field, "{'v':'BNI='}"))
                .deliver();
        assertThat(sink.rows()).containsExactly("{v=1.23}");
        assertThat(sink.reasons()).containsExactly("field v holds \"BNI=\", which does not fit DECIMAL(10,2)");
    }

    @Test
    void keepsOneShapeWhileOnlyTheSchemasParametersChange() {
        String narrow = Partition.wrapped("{'field':'v','type':'string','parameters':{'allowed':'a'}}", "{'v':'a'}");
        String wide = Partition.wrapped("{'field':'v','type':'string','parameters':{'allowed':'a,b'}}", "{'v':'b'}");
        RecordingSink sink = Partition.json(null)
                .add(narrow, narrow, wide, narrow, narrow + "}")
                .deliver();
        assertThat(sink.rows()).containsExactly("{v=a}", "{v=a}", "{v=b}", "{v=a}");
        assertThat(sink.changes())
                .allMatch(change -> change.shape() == sink.changes().get(0).shape());
        assertThat(sink.reasons()).hasSize(1);
    }

    @Test
    void aKeyMayHaveFieldsThatAreNotColumns() {
        String row = "{'field':'after','type':'struct','fields':[{'field':'id','type':'int32'}]}";
        String key = "{'id':1,'__dbz__physicalTableIdentifier':'a'}";
        assertThat(Partition.debezium(null)
                        .keyed(key, Partition.wrapped(row, "{'op':'d'}"))
                        .deliver()
                        .rows())
                .containsExactly("{id=1}");
    }

    @Test
    void refusesASchemaThatCannotBeATable() {
        RecordingSink sink = Partition.json(null)
                .add(Partition.wrapped("{'field':'v','type':'string'},{'field':'V','type':'string'}", "{}"))
                .add(Partition.wrapped("{'field':'v','type':'array'}", "{}"))
                .add(Partition.wrapped("{'field':'v','type':'string'}", "{'v':'a','undescribed':1}"))
                .deliver();
        assertThat(sink.reasons())
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("field V occurs twice"),
                        reason -> assertThat(reason).contains("unknown type"),
                        reason -> assertThat(reason).contains("field undescribed is not in the schema"));
    }

    @Test
    void leavesAloneARowWithColumnsCalledSchemaAndPayload() {
        assertThat(Partition.json(null)
                        .add("{'schema':'public','payload':{'a':1}}")
                        .deliver()
                        .rows())
                .containsExactly("{schema=public, payload={a=1}}");
    }
}
