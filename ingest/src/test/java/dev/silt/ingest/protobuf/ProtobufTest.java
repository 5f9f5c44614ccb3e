package dev.silt.ingest.protobuf;

import static dev.silt.ingest.registry.MockRegistry.framed;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.framing.RegistryTopic;
import dev.silt.ingest.registry.MockRegistry;
import dev.silt.spec.model.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtobufTest {
    private static final String PROTO3 = "syntax = \"proto3\";\n";
    private static final String IMPORTS = Stream.of("timestamp", "duration", "wrappers", "struct", "empty")
            .map(name -> "import \"google/protobuf/" + name + ".proto\";\n")
            .collect(Collectors.joining());

    @AutoClose
    private final MockRegistry registry = new MockRegistry();

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            uint32 | v: 4294967295 | bigint | 4294967295
            fixed64 | v: 18446744073709551615 | decimal(20,0) | 18446744073709551615
            int32 | ~~ | int | 0
            optional int32 | ~~ | int | null
            optional int32 | v: 0 | int | 0
            Colour | ~~ | string | NONE
            Colour | v: 7 | string | 7
            map<uint64, Colour> | v {key: 1} v {key: 2 value: RED} | map<decimal(20,0),string> | [1, 2]->[NONE, RED]
            Row | v { v {} } | string | {"v":{"v":null}}
            google.protobuf.Timestamp | v {seconds: -1 nanos: 1999} | timestamp | 1969-12-31T23:59:59.000001Z
            google.protobuf.Timestamp | ~~ | timestamp | null
            google.protobuf.Duration | v {seconds: -1 nanos: -5000} | bigint | -1000005
            google.protobuf.StringValue | v {} | string | ~~
            google.protobuf.UInt64Value | ~~ | decimal(20,0) | null
            .google.protobuf.BoolValue | v {value: true} | boolean | true
            google.protobuf.Empty | v {} | boolean | true
            google.protobuf.Value | v {string_value: "1"} | string | "1"
            google.protobuf.Struct | v {fields {key: "a" value {list_value {values {number_value: 1.5} values {null_value: 0}}}}} | string | {"a":[1.5,null]}
            """)
    void eachTypeHasItsColumn(String type, String message, String column, String expected) {
        ProtoWriter writer = ProtoWriter.of(
                registry,
                folder,
                PROTO3 + IMPORTS + "message Row { " + type + " v = 1; } enum Colour { NONE = 0; RED = 1; }");

        assertColumn(read(writer.message(message)), column, expected);
    }

    /** The registry names no reference for these imports. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            google.type.Date v = 1 | 08e80f1002181d | date | 2024-02-29
            google.type.TimeOfDay v = 1 | 080120e807 | bigint | 3600000001
            google.type.Money v = 1 | 0a034555521002 | struct<currency_code:string,units:bigint,nanos:int> | {currency_code=EUR, units=2, nanos=0}
            confluent.type.Decimal v = 1 | 0a02ff381803 | string | -0.2
            confluent.type.Decimal v = 1 | ~~ | string | 0
            confluent.type.Decimal v = 1 [(confluent.field_meta) = {params: [{key: "precision", value: "9"}, {value: "2", key: "scale"}]}] | 0a01411801 | decimal(9,2) | 6.50
            confluent.type.Decimal v = 1 [(confluent.field_meta).params = {key: "scale", value: "1"}] | 0a01411801 | decimal(38,1) | 6.5
            """)
    void googlesAndConfluentsTypesAreBuiltIn(String field, String hex, String column, String expected) {
        int id = registry.register("PROTOBUF", PROTO3 + """
                import "google/type/date.proto"; import "google/type/timeofday.proto"; import "google/type/money.proto";
                import "confluent/meta.proto"; import "confluent/type/decimal.proto";
                message Row { %s; }""".formatted(field));

        assertColumn(read(framed(id, new byte[1], delimited(hex(hex)))), column, expected);
    }

    @Test
    void proto2HasPresenceGroupsAndExtensions() {
        int id = registry.register("PROTOBUF", """
                package shop;
                message Row {
                  required int32 id = 1;
                  optional int32 size = 2 [default = 5];
                  repeated group Line = 3 { optional string text = 4; }
                  extensions 10 to 20;
                }
                extend Row { optional bool extra = 10; }""");

        RecordingSink sink = read(framed(id, hex("00 0800 1b2201611c 1b1c 5001 6007")), framed(id, hex("00 1001")));

        assertThat(sink.rows()).containsExactly("{id=0, size=null, line=[{text=a}, {text=null}], extra=true}");
        assertThat(sink.reasons()).singleElement().asString().contains("in field id, the value is required");
    }

    @Test
    void indexesChooseAMessageAndNamesResolveAcrossReferences() throws IOException {
        String common = PROTO3 + "package shop.common; message Item { string name = 1; }";
        Files.writeString(folder.resolve("common.proto"), common);
        registry.register("common.proto", "PROTOBUF", common);
        ProtoWriter writer = ProtoWriter.of(registry, folder, PROTO3 + """
                package shop.orders;
                import "common.proto";
                enum Skipped { NONE = 0; }
                message Item { int32 outer = 1; }
                message Order {
                  message Item { bool inner = 1; }
                  message Line { Item near = 1; orders.Item far = 2; common.Item other = 3; }
                }""", "common.proto");
        byte[] line = ProtoWriter.body(
                writer.file().findMessageTypeByName("Order").findNestedTypeByName("Line"),
                "near {inner: true} far {outer: 1} other {name: 'x'}");
        int passedOn =
                registry.register("other", "PROTOBUF", PROTO3 + "import public \"common.proto\";", "common.proto");

        RecordingSink sink = read(
                framed(writer.id(), hex("040202"), line),
                framed(writer.id(), hex("0200")),
                framed(passedOn, hex("00")),
                framed(writer.id(), hex("0204")));

        assertThat(sink.rows())
                .containsExactly("{near={inner=true}, far={outer=1}, other={name=x}}", "{outer=0}", "{name=}");
        assertThat(sink.reasons()).singleElement().asString().contains("indexes [2] name none");
    }

    /** That is how a serializer registers a map when it has only the descriptor. */
    @Test
    void aSpelledOutEntryIsAMap() {
        int id = registry.register("PROTOBUF", PROTO3 + """
                message Row {
                  repeated .Row.VEntry v = 1;
                  message VEntry { option map_entry = true; string key = 1; int32 value = 2; }
                }""");

        assertColumn(read(framed(id, hex("00 0a050a01611001 0a050a01611002"))), "map<string,int>", "[a]->[2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            string | 00 0affffffff0f | claims 4294967295 bytes
            string | 00 0a01ff | in field v, a string is not valid UTF-8
            string | 00 0801 | in field v, the value has the wire type VARINT instead of DELIMITED
            int32 | 00 088080808010 | more than 32 bits
            int32 | 00 00 | impossible tag 0
            int32 | 00 14 | a group ends that has not begun
            int32 | feff03 | followed by 32767 message indexes
            repeated fixed32 | 00 0a03010203 | claims 4 bytes
            google.protobuf.Timestamp | 00 0a06108094ebdc03 | is 1000000000
            google.type.Date | 00 0a0308e80f | 2024-00-00
            Missing | 00 | define the type Missing
            int32 int32 | 00 | cannot be used: Syntax error
            """)
    void corruptValuesAreBadRecords(String type, String hex, String reason) {
        int id = registry.register("PROTOBUF", PROTO3 + "message Row { " + type + " v = 1; }");

        assertThat(read(framed(id, hex(hex))).reasons())
                .singleElement()
                .asString()
                .contains(reason);
    }

    @Test
    void nestingAndCountsAreBounded() {
        int id = registry.register("PROTOBUF", PROTO3 + "message Row { Row v = 1; repeated bool bits = 2; }");
        int deepText = registry.register("PROTOBUF", "message M {".repeat(100_000));
        byte[] deep = {};
        byte[] inParts = framed(0, hex("1a80808001"), new byte[1 << 21]);
        inParts = Arrays.copyOfRange(inParts, 5, inParts.length);
        for (int level = 0; level < 100; level++) {
            deep = delimited(deep);
            inParts = level < 40 ? delimited(inParts, new byte[0]) : inParts;
        }

        assertThat(read(
                                framed(id, new byte[1], deep),
                                framed(id, hex("00" + "1b".repeat(100_000))),
                                framed(id, hex("00 1281808002"), new byte[(1 << 22) + 1]),
                                framed(id, new byte[1], inParts),
                                framed(deepText, new byte[1]))
                        .reasons())
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("values are nested more than 64 deep"),
                        reason -> assertThat(reason).contains("groups are nested more than 64 deep"),
                        reason -> assertThat(reason).contains("more than 4194304 values"),
                        reason -> assertThat(reason).contains("come in parts"),
                        reason -> assertThat(reason).contains("cannot be used"));
    }

    private static void assertColumn(RecordingSink sink, String column, String expected) {
        assertThat(sink.reasons()).isEmpty();
        assertThat(sink.rows()).containsExactly("{v=" + expected + "}");
        assertThat(sink.changes().get(0).shape().schema().apply("v").dataType().catalogString())
                .isEqualTo(column);
    }

    /** Field 1, once for each part. */
    private static byte[] delimited(byte[]... parts) {
        UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
        Arrays.stream(parts).map(ByteString::copyFrom).forEach(field::addLengthDelimited);
        return UnknownFieldSet.newBuilder().addField(1, field.build()).build().toByteArray();
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    private RecordingSink read(byte[]... values) {
        return new RegistryTopic(Format.PROTOBUF, registry.settings(), null)
                .add(values)
                .deliver();
    }
}
