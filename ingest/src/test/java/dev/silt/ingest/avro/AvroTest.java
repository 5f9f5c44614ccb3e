package dev.silt.ingest.avro;

import static dev.silt.ingest.avro.AvroWriter.record;
import static dev.silt.ingest.registry.MockRegistry.framed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.framing.RegistryTopic;
import dev.silt.ingest.registry.MockRegistry;
import dev.silt.spec.model.Format;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroTest {
    @AutoClose
    private final MockRegistry registry = new MockRegistry();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {'type':'int','logicalType':'date'} | -1 | date | 1969-12-31
            {'type':'int','logicalType':'time-millis'} | 1001 | bigint | 1001000
            {'type':'long','logicalType':'time-micros'} | 1001 | bigint | 1001
            {'type':'long','logicalType':'timestamp-millis'} | -1 | timestamp | 1969-12-31T23:59:59.999Z
            {'type':'long','logicalType':'timestamp-micros'} | 1700000000000001 | timestamp | 2023-11-14T22:13:20.000001Z
            {'type':'long','logicalType':'timestamp-nanos'} | -1 | timestamp | 1969-12-31T23:59:59.999999Z
            {'type':'long','logicalType':'local-timestamp-millis'} | 1 | timestamp_ntz | 1970-01-01T00:00:00.001Z
            {'type':'long','logicalType':'local-timestamp-micros'} | 1 | timestamp_ntz | 1970-01-01T00:00:00.000001Z
            {'type':'long','logicalType':'local-timestamp-nanos'} | 1999 | timestamp_ntz | 1970-01-01T00:00:00.000001Z
            {'type':'bytes','logicalType':'decimal','precision':5,'scale':2} | '\\u00ff8' | decimal(5,2) | -2.00
            {'type':'fixed','name':'F','size':1,'logicalType':'decimal','precision':2} | 'A' | decimal(2,0) | 65
            {'type':'bytes','logicalType':'decimal','precision':50,'scale':1} | 'A' | string | 6.5
            {'type':'bytes','logicalType':'big-decimal'} | '\\u0002A\\u0004' | string | 0.65
            {'type':'string','logicalType':'uuid'} | 'a-b' | string | a-b
            {'type':'fixed','name':'F','size':16,'logicalType':'uuid'} | 'abcdefghijklmnop' | string | 61626364-6566-6768-696a-6b6c6d6e6f70
            {'type':'fixed','name':'F','size':12,'logicalType':'duration'} | '\\u0001\\u0000\\u0000\\u0000\\u0002\\u0000\\u0000\\u0000\\u00ff\\u00ff\\u00ff\\u00ff' | struct<months:bigint,days:bigint,milliseconds:bigint> | {months=1, days=2, milliseconds=4294967295}
            {'type':'string','logicalType':'date'} | 'x' | string | x
            {'type':'int','connect.type':'int8'} | -128 | tinyint | -128
            {'type':'int','connect.type':'int16'} | 300 | smallint | 300
            {'type':'long','connect.name':'io.debezium.time.MicroTimestamp'} | 1 | timestamp_ntz | 1970-01-01T00:00:00.000001Z
            {'type':'long','connect.name':'org.apache.kafka.connect.data.Timestamp','logicalType':'timestamp-millis'} | 1 | timestamp_ntz | 1970-01-01T00:00:00.001Z
            {'type':'string','connect.name':'io.debezium.time.ZonedTimestamp'} | '2024-01-01T01:00:00+01:00' | timestamp | 2024-01-01T00:00:00Z
            {'type':'bytes','connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'1'},'logicalType':'decimal','precision':64,'scale':1} | 'A' | decimal(38,1) | 6.5
            {'type':'record','name':'V','connect.name':'io.debezium.data.VariableScaleDecimal','fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}]} | {'scale':1,'value':'A'} | string | 6.5
            {'type':'array','items':{'type':'record','name':'io.confluent.connect.avro.MapEntry','fields':[{'name':'key','type':'int'},{'name':'value','type':'string'}]}} | [{'key':1,'value':'a'}] | map<int,string> | [1]->[a]
            [{'type':'int','connect.default':7},'null'],'default':7 | null | int | null
            ['null','int','string'] | {'string':'a'} | struct<int:int,string:string> | {int=null, string=a}
            [{'type':'enum','name':'a.E','symbols':['X']},{'type':'enum','name':'b.E','symbols':['Y']}] | {'b.E':'Y'} | struct<a_E:string,b_E:string> | {a_E=null, b_E=Y}
            {'type':'record','name':'Empty','fields':[]} | {} | boolean | true
            'double' | -0.0 | double | -0.0
            ['null','Row'] | {'Row':{'v':{'Row':{'v':null}}}} | string | {"v":{"v":null}}
            """)
    void eachTypeHasItsColumn(String type, String value, String column, String expected) {
        AvroWriter writer = AvroWriter.of(registry, record("Row", "v " + type));

        RecordingSink sink = read(writer.message("{'v':" + value + "}"));

        assertThat(sink.reasons()).isEmpty();
        assertThat(sink.rows()).containsExactly("{v=" + expected + "}");
        assertThat(sink.changes().get(0).shape().schema().apply("v").dataType().catalogString())
                .isEqualTo(column);
    }

    @Test
    void eachMessageIsReadByItsOwnSchema() {
        AvroWriter first = AvroWriter.of(registry, record("Row", "id 'int'", "gone 'string'", "later 'null'"));
        AvroWriter second = AvroWriter.of(registry, record("Row", "later 'boolean'", "id 'long'"));
        byte[] old = first.message("{'id':1,'gone':'x','later':null}");

        RecordingSink sink = read(old, second.message("{'later':true,'id':5000000000}"), old);

        assertThat(sink.rows()).containsExactly("{id=1, gone=x}", "{later=true, id=5000000000}", "{id=1, gone=x}");
        assertThat(sink.changes().get(2).shape()).isSameAs(sink.changes().get(0).shape());
        assertThat(registry.requests()).containsExactly("/schemas/ids/1", "/schemas/ids/2");
    }

    @Test
    void aDeclaredSchemaChoosesAndConverts() {
        String instant = "{'type':'long','logicalType':'timestamp-millis'}";
        AvroWriter writer = AvroWriter.of(registry, record("Row", "ID 'int'", "at " + instant, "never " + instant));
        byte[] message = writer.message("{'ID':1,'at':1500,'never':" + Long.MAX_VALUE + "}");

        RecordingSink declared = new RegistryTopic(Format.AVRO, registry.settings(), "id DECIMAL(3,1), at STRING")
                .add(message)
                .deliver();

        assertThat(declared.rows()).containsExactly("{id=1.0, at=1970-01-01T00:00:01.500000Z}");
        assertThat(read(message).reasons()).singleElement().asString().contains("field never", "seconds since 1970");
    }

    @Test
    void referencesAreFetchedOnceEach() {
        String money = record("Money", "cents 'long'").replace('\'', '"');
        String line = record("Line", "price 'Money'").replace('\'', '"');
        String order = record("Order", "line 'Line'", "total 'Money'").replace('\'', '"');
        registry.register("shop/a money", "AVRO", money);
        registry.register("line", "AVRO", line, "shop/a money");
        int id = registry.register("order", "AVRO", order, "line", "shop/a money");
        Schema.Parser parser = new Schema.Parser();
        List.of(money, line).forEach(parser::parse);

        RecordingSink sink = read(
                new AvroWriter(id, parser.parse(order)).message("{'line':{'price':{'cents':1}},'total':{'cents':2}}"));

        assertThat(sink.rows()).containsExactly("{line={price={cents=1}}, total={cents=2}}");
        assertThat(registry.requests())
                .containsExactly(
                        "/schemas/ids/3",
                        "/subjects/line/versions/1?deleted=true",
                        "/subjects/shop%2Fa%20money/versions/1?deleted=true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            'string' | feffffffffffffffff01 | claims 9223372036854775807 bytes
            'bytes' | 01 | claims -1 bytes
            'string' | 04c080 | in field v, a string is not valid UTF-8
            'int' | 8080808010 | more than 32 bits
            'long' | ffffffffffffffffff02 | more than 64 bits
            'long' | 80 | end too early
            'long' | 0000 | 1 bytes are left over
            'boolean' | 02 | a boolean is 2
            ['null','int'] | 04 | a union with 2 choices has the choice 2
            {'type':'enum','name':'E','symbols':['A']} | 01 | the choice -1
            {'type':'array','items':'null'} | feffffffffffffff7f00 | claims 4611686018427387903 items
            {'type':'map','values':'int'} | ffffffffffffffffff0100 | claims 9223372036854775808 items
            {'type':'map','values':'int'} | 0402610002610200 | occurs twice
            'Row' | 00 | nested more than 64 deep
            """)
    void corruptValuesAreBadRecords(String type, String hex, String reason) {
        int id = AvroWriter.of(registry, record("Row", "v " + type)).id();

        assertThat(read(framed(id, HexFormat.of().parseHex(hex))).reasons())
                .singleElement()
                .asString()
                .contains(reason);
    }

    @Test
    void aSmallMessageCannotBecomeAHugeOne() {
        int id = AvroWriter.of(registry, record("Row", "v {'type':'array','items':{'type':'array','items':'null'}}"))
                .id();
        byte[] body = HexFormat.of().parseHex("e807" + "80800400".repeat(500) + "00");

        assertThat(read(framed(id, body), framed(id, new byte[16 << 20])).reasons())
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("more than 67108864 bytes as JSON"),
                        reason -> assertThat(reason).contains("the limit is 16777216"));
    }

    @Test
    void schemasPastALimitAreRefused() {
        String doubling = record("T0", "a 'int'");
        String deep = "'int'";
        for (int level = 1; level <= 40; level++) {
            doubling = record("T" + level, "a " + doubling, "b 'T" + (level - 1) + "'");
            deep = "{'type':'array','items':{'type':'map','values':" + deep + "}}";
        }
        String longNames = doubling.replace("'name':'a'", "'name':'" + "a".repeat(2000) + "'");

        assertThat(Stream.of(doubling, longNames, record("Row", "v " + deep), "{'type':", "'int'")
                        .map(text -> registry.register("AVRO", text.replace('\'', '"')))
                        .flatMap(id -> read(framed(id, new byte[1])).reasons().stream()))
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("more than 50000 types"),
                        reason -> assertThat(reason).contains("more than 4000000 characters"),
                        reason -> assertThat(reason).contains("more than 64 deep"),
                        reason -> assertThat(reason).contains("schema 4, which cannot be used"),
                        reason -> assertThat(reason).contains("not a record"));
    }

    private RecordingSink read(byte[]... values) {
        return new RegistryTopic(Format.AVRO, registry.settings(), null)
                .add(values)
                .deliver();
    }
}
