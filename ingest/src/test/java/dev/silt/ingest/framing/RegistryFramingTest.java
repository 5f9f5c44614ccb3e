package dev.silt.ingest.framing;

import static dev.silt.ingest.avro.AvroWriter.record;
import static dev.silt.ingest.registry.MockRegistry.framed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.avro.AvroWriter;
import dev.silt.ingest.protobuf.ProtoWriter;
import dev.silt.ingest.registry.MockRegistry;
import dev.silt.spec.model.Format;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryFramingTest {
    private static final String ROW = record("Row", "id 'long'", "text ['null','string']");
    private static final String PROTO_KEY = "syntax = \"proto3\"; message Other {} message Key { int64 id = 1; }";

    @AutoClose
    private final MockRegistry registry = new MockRegistry();

    private final AvroWriter keys = AvroWriter.of(registry, record("Key", "id 'long'"));
    private final AvroWriter envelopes = AvroWriter.of(
            registry, record("Envelope", "before ['null'," + ROW + "]", "after ['null','Row']", "op 'string'"));
    private final byte[] insert = envelopes.message("{'before':null,'after':{'Row':{'id':7,'text':null}},'op':'c'}");
    private final RegistryTopic topic = new RegistryTopic(Format.DEBEZIUM_AVRO, registry.settings(), null);

    @Test
    void aKeyInAnyFormWithFieldsNamesTheRowOfATombstone() {
        byte[] json = bytes("{\"id\":7}");
        List<byte[]> forms = List.of(
                keys.message("{'id':7}"),
                framed(registry.register("PROTOBUF", PROTO_KEY), new byte[] {2, 2, 8, 7}),
                framed(registry.register("JSON", "{}"), json),
                json);
        forms.forEach(key -> topic.keyed(key, insert).keyed(key, null));

        RecordingSink sink = topic.deliver();

        assertThat(sink.rows()).hasSize(8).containsOnly("{id=7, text=null}");
        assertThat(sink.changes())
                .allMatch(change -> change.shape().keyColumns().equals(List.of("id")));
        assertThat(sink.changes())
                .filteredOn(change -> change.operation() == Operation.DELETE)
                .hasSize(4);
    }

    @Test
    void otherKeysNameNoColumns() {
        Stream.of(
                        bytes("plain"),
                        new byte[0],
                        AvroWriter.of(registry, "'string'").message("'a'"),
                        ByteBuffer.allocate(4).putInt(7).array(),
                        ByteBuffer.allocate(8).putLong(7).array(),
                        ByteBuffer.allocate(8).putLong(20_000_000).array(),
                        ByteBuffer.allocate(8).putLong(1_700_000_000_000L).array())
                .forEach(key -> topic.keyed(key, insert));

        assertThat(topic.deliver().changes())
                .hasSize(7)
                .allMatch(change -> change.shape().keyColumns().isEmpty());
    }

    @Test
    void onlyAChangeFormatDependsOnAKeyThatLooksFramed() {
        byte[] row = AvroWriter.of(registry, ROW).message("{'id':7,'text':null}");
        byte[] corrupt = framed(keys.id(), new byte[9]);
        byte[] unknown = framed(999, new byte[9]);

        assertThat(new RegistryTopic(Format.AVRO, registry.settings(), null)
                        .keyed(corrupt, row)
                        .keyed(unknown, row)
                        .deliver()
                        .rows())
                .hasSize(2);
        assertThat(topic.keyed(corrupt, insert).deliver().reasons())
                .singleElement()
                .asString()
                .startsWith("the key cannot be read by schema 1");
        assertThat(topic.keyed(unknown, insert).reasonToWait()).contains("offset 1 waits for schema 999");
    }

    @Test
    void idsMayStandInHeaders() {
        int protoKey = registry.register("PROTOBUF", PROTO_KEY);
        byte[] body = Arrays.copyOfRange(insert, 5, insert.length);
        topic.withHeaders(
                        new byte[] {8, 7},
                        body,
                        Map.of(Frame.KEY_HEADER, guid(protoKey, 2, 2), Frame.VALUE_HEADER, guid(envelopes.id())))
                .withHeaders(keys.body("{'id':7}"), null, Map.of(Frame.KEY_HEADER, framed(keys.id())))
                .withHeaders(null, body, Map.of(Frame.VALUE_HEADER, new byte[] {1, 2}));

        RecordingSink sink = topic.deliver();

        assertThat(sink.changes()).map(Change::operation).containsExactly(Operation.UPSERT, Operation.DELETE);
        assertThat(sink.changes().get(0).shape().keyColumns()).containsExactly("id");
        assertThat(sink.reasons()).singleElement().asString().contains("header is neither");
    }

    @Test
    void aNullInAnOptionalRecordIsATombstone() {
        topic.keyed(
                keys.message("{'id':7}"),
                AvroWriter.of(registry, "['null'," + ROW + "]").message("null"));

        assertThat(topic.deliver().changes()).map(Change::operation).containsExactly(Operation.DELETE);
    }

    @Test
    void flattenedRowsAreChanges() {
        AvroWriter flat = AvroWriter.of(registry, "['null'," + record("Flat", "id 'long'", "__deleted 'string'") + "]");
        Stream.of("false", "true")
                .map(deleted -> flat.message("{'Flat':{'id':7,'__deleted':'" + deleted + "'}}"))
                .forEach(value -> topic.keyed(keys.message("{'id':7}"), value));

        RecordingSink sink = topic.deliver();

        assertThat(sink.changes()).map(Change::operation).containsExactly(Operation.UPSERT, Operation.DELETE);
        assertThat(sink.rows()).containsOnly("{id=7}");
    }

    @Test
    void aPlaceholderKeepsTheStoredValue() {
        topic.add(envelopes.message(
                "{'before':null,'after':{'Row':{'id':7,'text':{'string':'__debezium_unavailable_value'}}},'op':'u'}"));

        assertThat(topic.deliver().changes().get(0).unchanged().stream()).containsExactly(1);
    }

    @Test
    void otherFramingsAreBadRecordsThatNameTheLikelyCause(@TempDir Path folder) {
        topic.add(
                bytes("{\"id\":7}"),
                new byte[0],
                new byte[] {3, 0, 1, 2, 3, 4},
                ByteBuffer.allocate(12).put((byte) 0).putLong(5).array(),
                bytes("plain text"),
                ProtoWriter.of(registry, folder, PROTO_KEY).message(""));

        assertThat(topic.deliver().reasons())
                .zipSatisfy(
                        List.of("looks like JSON", "empty", "Glue", "Apicurio", "first byte is 112", "type PROTOBUF"),
                        (reason, cause) -> assertThat(reason).contains(cause));
    }

    private static byte[] guid(int id, int... indexes) {
        UUID guid = MockRegistry.guidOf(id);
        ByteBuffer header = ByteBuffer.allocate(17 + indexes.length)
                .put((byte) 1)
                .putLong(guid.getMostSignificantBits())
                .putLong(guid.getLeastSignificantBits());
        Arrays.stream(indexes).forEach(index -> header.put((byte) index));
        return header.array();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
