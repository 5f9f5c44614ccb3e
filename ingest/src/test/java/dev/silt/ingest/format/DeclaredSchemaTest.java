package dev.silt.ingest.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.json.Unwrapper;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclaredSchemaTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TINYINT            | -128                               | -128
            INT                | 3.0                                | 3
            BIGINT             | '9007199254740993'                 | 9007199254740993
            DOUBLE             | 0.1                                | 0.1
            DOUBLE             | 'NaN'                              | NaN
            DOUBLE             | NaN                                | NaN
            DOUBLE             | -Infinity                          | -Infinity
            FLOAT              | Infinity                           | Infinity
            STRING             | NaN                                | NaN
            DOUBLE             | 0                                  | 0.0
            FLOAT              | 3.140000104904175                  | 3.14
            DECIMAL(10,2)      | 12.5                               | 12.50
            DECIMAL(2,2)       | 0                                  | 0.00
            DECIMAL(10,2)      | '1234'                             | 1234.00
            DECIMAL(38,2)      | 123456789012345678901234567890.12  | 123456789012345678901234567890.12
            BOOLEAN            | 1                                  | true
            STRING             | 'Zoë \\ud83d\\ude00'               | Zoë 😀
            STRING             | {'a': [1.10, null]}                | {"a":[1.10,null]}
            STRING             | '__debezium_unavailable_value'     | __debezium_unavailable_value
            BINARY             | 'AP8='                             | 00ff
            DATE               | '2024-02-29'                       | 2024-02-29
            TIMESTAMP          | '2024-01-01 10:00:00'              | 2024-01-01T10:00:00Z
            TIMESTAMP          | '2024-01-01T10:00:00.5-0130'       | 2024-01-01T11:30:00.500Z
            TIMESTAMP          | 'infinity'                         | 9999-12-31T23:59:59.999999Z
            TIMESTAMP_NTZ      | '1969-12-31T23:59:59.123456789'    | 1969-12-31T23:59:59.123456Z
            ARRAY<INT>         | [1, null]                          | [1, null]
            MAP<INT,STRING>    | {'1': 'a', '2': null}              | [1, 2]->[a, null]
            MAP<INT,STRING>    | [[1, 'a']]                         | [1]->[a]
            STRUCT<a:INT>      | {'other': [{}], 'A': 1}            | {a=1}
            """)
    void convertsExactly(String type, String json, String expected) {
        RecordingSink sink =
                Partition.json("v " + type).add("{'v':" + json + "}").deliver();
        assertThat(sink.reasons()).isEmpty();
        assertThat(sink.rows()).containsExactly("{v=" + expected + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TINYINT         | 128
            INT             | 2147483648
            INT             | 1.5
            INT             | 'abc'
            INT             | true
            INT             | {'a': 1}
            BIGINT          | 9223372036854775808
            BIGINT          | 1e999999999
            DOUBLE          | 9007199254740993
            BIGINT          | NaN
            INT             | Infinity
            DECIMAL(4,2)    | NaN
            BOOLEAN         | NaN
            TIMESTAMP       | NaN
            DATE            | Infinity
            DOUBLE          | 1e999
            DOUBLE          | 1e-999
            FLOAT           | 16777217
            FLOAT           | 1e60
            FLOAT           | 3.14159265358979
            DOUBLE          | 0.12345678901234567890123
            DECIMAL(4,2)    | 1.234
            DECIMAL(4,2)    | 100
            DECIMAL(4,2)    | 1e-999999999
            BOOLEAN         | 2
            BINARY          | '*'
            DATE            | '2023-02-29'
            DATE            | '2023-02-28T10:00:00'
            DATE            | 19000
            TIMESTAMP       | 1700000000
            TIMESTAMP       | '0000-00-00 00:00:00'
            TIMESTAMP       | '2024-01-01T24:00:00'
            TIMESTAMP_NTZ   | '2024-01-01T10:00:00+01:00'
            ARRAY<INT>      | [1, 'x']
            MAP<STRING,INT> | {'a': 1, 'a': 2}
            MAP<STRING,INT> | [['a']]
            STRUCT<a:INT>   | 1
            """)
    void refusesWhatDoesNotFit(String type, String json) {
        RecordingSink sink =
                Partition.json("v " + type).add("{'v':" + json + "}").deliver();
        assertThat(sink.changes()).isEmpty();
        assertThat(sink.reasons())
                .singleElement()
                .asString()
                .startsWith("field v holds ")
                .contains("does not fit");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':1,'id':2}             | field id occurs twice
            {'id':1,'ID':2}             | field ID occurs twice
            {'n':{'a':'x'}}             | field n.a holds "x", which does not fit INT
            {'id':1} {'id':2}           | goes on after
            {'id':1 /* one */}          | (non-standard) comment?
            {'id':1}x                   | not valid JSON
            {'id':1                     | not valid JSON
            {'id':1,}                   | not valid JSON
            [1]                         | not a JSON object
            ``                          | not a JSON object
            {'s':'\\ud800'}             | surrogate
                                        | has no value
            """)
    void refusesAMalformedMessageAndGoesOn(@Nullable String message, String reason) {
        RecordingSink sink = Partition.json("id INT, s STRING, n STRUCT<a:INT>")
                .keyed(null, message)
                .add("{'S':'x','Id':7}")
                .deliver();
        assertThat(sink.reasons()).singleElement().asString().contains(reason).doesNotContain("Feature");
        assertThat(sink.rows()).containsExactly("{id=7, s=x, n=null}");
    }

    @Test
    void refusesInvalidUtf8AndMessagesPastTheLimits() {
        byte[] overlongSlash = {'{', '"', 'x', '"', ':', '"', (byte) 0xC0, (byte) 0xAF, '"', '}'};
        RecordingSink sink = Partition.json("id INT")
                .raw(null, overlongSlash)
                .raw(null, new byte[Unwrapper.MAX_MESSAGE_BYTES + 1])
                .add("{'x':" + "[".repeat(100_000) + "}", "{'id':" + "9".repeat(100_000) + "}")
                .deliver();
        assertThat(sink.reasons())
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("UTF-8"),
                        reason -> assertThat(reason).contains("the limit is 16777216"),
                        reason -> assertThat(reason).contains("nesting depth", "64"),
                        reason -> assertThat(reason).contains("past a limit", "1000"));
    }

    @Test
    void readsRandomTimestampsAsTheJdkDoes() {
        Random random = new Random(1);
        Partition partition = Partition.json("v TIMESTAMP");
        List<String> expected = new ArrayList<>();
        for (int count = 0; count < 2000; count++) {
            Instant time = Instant.ofEpochSecond(
                    random.nextLong(-60_000_000_000L, 250_000_000_000L), random.nextInt(1_000_000_000));
            ZoneOffset offset = ZoneOffset.ofTotalSeconds(random.nextInt(-50_000, 50_000));
            partition.add("{'v':'" + OffsetDateTime.ofInstant(time, offset) + "'}");
            expected.add("{v=" + time.truncatedTo(ChronoUnit.MICROS) + "}");
        }
        assertThat(partition.deliver().rows()).isEqualTo(expected);
    }

    @Test
    void tellsBase64DecimalsFromDigitsByTheColumnsOtherValues() {
        assertThat(amounts("'1234'", "'BNI='").rows()).containsExactly("{v=-26588.24}", "{v=12.34}");
        assertThat(amounts("'1234'", "'1.5'").rows()).containsExactly("{v=1234.00}", "{v=1.50}");
        assertThat(amounts("{'scale':1,'value':'Dw=='}", "2.5").rows()).containsExactly("{v=1.50}", "{v=2.50}");
        assertThat(amounts("'1234'").reasons()).singleElement().asString().contains("both as digits and as base64");
        assertThat(amounts("'1.5'", "'oops'").reasons())
                .singleElement()
                .asString()
                .contains("field v holds \"oops\"");
    }

    private static RecordingSink amounts(String... values) {
        Partition partition = Partition.debezium("v DECIMAL(10,2)");
        Arrays.stream(values).forEach(value -> partition.add("{'op':'c','after':{'v':" + value + "}}"));
        return partition.deliver();
    }
}
