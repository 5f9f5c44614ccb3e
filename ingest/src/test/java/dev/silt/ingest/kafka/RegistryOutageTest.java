package dev.silt.ingest.kafka;

import static dev.silt.ingest.kafka.TestBroker.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.avro.AvroWriter;
import dev.silt.ingest.framing.RegistryTopic;
import dev.silt.ingest.registry.MockRegistry;
import dev.silt.spec.model.Format;
import dev.silt.spec.model.StartFrom;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryOutageTest {
    @Test
    void onlyThePartitionThatNeedsASchemaWaitsAndNothingIsLost(@TempDir Path folder) throws Exception {
        try (MockRegistry registry = new MockRegistry();
                TestBroker broker = new TestBroker(folder, Map.of(), Map.of());
                KafkaCluster cluster = TestBroker.connect(broker.address(), Map.of());
                SourceReader reader = cluster.reader(SourceReader.Mode.CONTINUOUS);
                KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                        Map.<String, Object>of("bootstrap.servers", broker.address()),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            AvroWriter first = AvroWriter.of(registry, AvroWriter.record("Row", "id 'int'"));
            AvroWriter second = AvroWriter.of(registry, AvroWriter.record("Row", "id 'int'", "new 'boolean'"));
            RecordingSink avro = new RecordingSink();
            RecordingSink json = new RecordingSink();
            broker.create("avro", 1);
            reader.subscribe(
                    RegistryTopic.source("avro", Format.AVRO, registry.settings(), null),
                    new StartFrom.Beginning(),
                    avro);
            reader.subscribe(broker.create("json", 1), new StartFrom.Beginning(), json);
            reader.start();
            producer.send(new ProducerRecord<>("avro", first.message("{'id':1}")))
                    .get();
            await(() -> avro.rows().size() == 1);

            registry.failWith(503);
            ProducerRecord<byte[], byte[]> evolved = new ProducerRecord<>("avro", second.body("{'id':2,'new':true}"));
            evolved.headers().add("__value_schema_id", MockRegistry.framed(second.id()));
            producer.send(evolved);
            producer.send(new ProducerRecord<>("avro", first.message("{'id':3}")))
                    .get();
            await(() -> registry.requests().size() > 2);
            broker.send("json", 0, 0, 5);
            await(() -> json.rows().size() == 5);
            assertThat(avro.rows()).hasSize(1);
            assertThat(avro.committed().get(0).nextOffset()).isEqualTo(1);

            registry.recover();
            await(() -> avro.rows().size() == 3);
            assertThat(avro.rows()).containsExactly("{id=1}", "{id=2, new=true}", "{id=3}");
            assertThat(avro.reasons()).isEmpty();
            assertThat(avro.failure()).isEmpty();
        }
    }
}
