package dev.silt.service.cli;

import static dev.silt.ingest.avro.AvroWriter.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.avro.AvroWriter;
import dev.silt.ingest.protobuf.ProtoWriter;
import dev.silt.ingest.registry.MockRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryFormatsTest extends Workspace {
    private static final String PASSWORD = "open-sesame";
    private static final String PRICE = "price {'type':'bytes','logicalType':'decimal','precision':5,'scale':2}";

    @AutoClose
    private final MockRegistry registry = new MockRegistry();

    @Test
    void avroChangesAndProtobufRowsBecomeTables(@TempDir Path protos) throws IOException {
        registry.requireCredentials("silt", PASSWORD);
        String clicks = broker.newTopic();
        AvroWriter keys = AvroWriter.of(registry, record("Key", "id 'int'"));
        AvroWriter first = envelopes("id 'int'", PRICE);
        AvroWriter second = envelopes("id 'int'", PRICE, "at {'type':'long','logicalType':'local-timestamp-micros'}");
        produce(topic, keys.message("{'id':1}"), first.message("{'after':{'id':1,'price':'A'},'op':'c'}"));
        produce(topic, keys.message("{'id':2}"), first.message("{'after':{'id':2,'price':'B'},'op':'c'}"));
        produce(topic, keys.message("{'id':3}"), second.message("{'after':{'id':3,'price':'C','at':0},'op':'c'}"));
        produce(topic, keys.message("{'id':2}"), null);
        ProtoWriter writer = ProtoWriter.of(registry, protos, """
                syntax = "proto3";
                import "google/protobuf/timestamp.proto";
                message Click { uint64 id = 1; google.protobuf.Timestamp at = 2; repeated string tags = 3; }""");
        produce(clicks, null, writer.message("id: 18446744073709551615 at {seconds: 9} tags: ['a', 'b']"));
        produce(clicks, null, writer.message("id: 18446744073709551615 at {seconds: 5}"));

        definePipeline(clicks, "not-" + PASSWORD);
        Invocation refused = silt("validate", "--connect").exits(2);
        assertThat(refused.out() + refused.err()).contains("HTTP 401").doesNotContain(PASSWORD);

        definePipeline(clicks, PASSWORD);
        silt("run", "--once").exits(0);
        assertThat(rows("SELECT id, price, typeof(at), year(at) FROM orders ORDER BY id"))
                .containsExactly("1,0.65,timestamp_ntz,", "3,0.67,timestamp_ntz,1970");
        assertThat(rows("SELECT id, unix_seconds(at), tags[1] FROM clicks"))
                .containsExactly("18446744073709551615,9,b");
    }

    private void definePipeline(String clicks, String password) throws IOException {
        Files.writeString(file, """
                name: test
                storage: lake
                kafka:
                  bootstrap_servers: "%s"
                  schema_registry: {url: "%s", user: silt, password: %s}
                sources:
                  order_events: {kafka: {topic: %s, format: debezium-avro}}
                  click_events: {kafka: {topic: %s, format: protobuf}}
                tables:
                  orders: {apply_changes: {from: order_events}}
                  clicks: {apply_changes: {from: click_events, keys: id, sequence_by: at}}
                """.formatted(broker.address(), registry.url(), password, topic, clicks));
    }

    private AvroWriter envelopes(String... columns) {
        return AvroWriter.of(registry, record("Envelope", "after " + record("Value", columns), "op 'string'"));
    }

    private void produce(String to, byte @Nullable [] key, byte @Nullable [] value) {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", broker.address()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            assertThat(producer.send(new ProducerRecord<>(to, key, value))).succeedsWithin(Invocation.PATIENCE);
        }
    }
}
