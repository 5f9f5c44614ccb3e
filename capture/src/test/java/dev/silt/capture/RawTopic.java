package dev.silt.capture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A captured topic as any other consumer sees it. */
public final class RawTopic {
    private static final ObjectMapper JSON = new ObjectMapper();

    private RawTopic() {}

    public static List<ConsumerRecord<String, String>> read(String topic) {
        Map<String, Object> properties = Map.of(
                "bootstrap.servers",
                SharedKafka.address(),
                "isolation.level",
                "read_committed",
                "fetch.max.wait.ms",
                "10");
        try (var consumer = new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partition = List.of(new TopicPartition(topic, 0));
            consumer.assign(partition);
            consumer.seekToBeginning(partition);
            long end = consumer.endOffsets(partition).get(partition.get(0));
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            while (consumer.position(partition.get(0)) < end) {
                consumer.poll(Duration.ofMillis(20)).forEach(records::add);
            }
            return records;
        }
    }

    /** The column {@code v} by {@code id}, for a consumer that knows only Debezium's envelope and applies it in arrival order. */
    static Map<Integer, Integer> fold(String topic) throws IOException {
        Map<Integer, Integer> rows = new TreeMap<>();
        for (ConsumerRecord<String, String> record : read(topic)) {
            JsonNode envelope = JSON.readTree(record.value());
            String op = envelope.get("op").asText();
            if (op.equals("d")) {
                rows.remove(JSON.readTree(record.key()).get("id").asInt());
            } else if (!op.equals("m")) {
                rows.put(
                        envelope.at("/after/id").asInt(),
                        envelope.at("/after/v").asInt());
            }
        }
        return rows;
    }
}
