package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.broker.EmbeddedBroker;
import dev.silt.ingest.kafka.Topics;
import dev.silt.service.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One real broker for all the tests, which each make their own topics on it. */
final class SharedBroker implements AutoCloseable {
    private final Path folder;
    private final EmbeddedBroker broker;
    private final Admin admin;

    private SharedBroker() {
        try {
            folder = Files.createTempDirectory("silt-test-broker");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        broker = EmbeddedBroker.start(folder);
        admin = Admin.create(Map.of("bootstrap.servers", address()));
    }

    String address() {
        return broker.bootstrapServers();
    }

    String newTopic() {
        return newTopic(Map.of());
    }

    String newTopic(Map<String, String> config) {
        String name = "topic-" + UUID.randomUUID();
        try {
            Topics.create(admin, List.of(name), Optional.of(1), config);
        } catch (InterruptedException interruption) {
            throw Failures.interrupted(interruption);
        }
        return name;
    }

    void expireBefore(String topic, long offset) {
        assertThat(admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
                        .all())
                .succeedsWithin(Invocation.PATIENCE);
    }

    /** A message is its value, or {@code key^value}. */
    static void send(String address, String topic, List<String> messages) {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", address), new StringSerializer(), new StringSerializer())) {
            messages.stream()
                    .map(message -> message.split("\\^", 2))
                    .map(parts -> producer.send(
                            new ProducerRecord<>(topic, parts.length == 2 ? parts[0] : null, parts[parts.length - 1])))
                    .toList()
                    .forEach(sent -> assertThat(sent).succeedsWithin(Invocation.PATIENCE));
        }
    }

    @Override
    public void close() throws IOException {
        admin.close();
        broker.close();
        PathUtils.deleteDirectory(folder);
    }

    static final class Resolver implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == SharedBroker.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(SharedBroker.class, key -> new SharedBroker(), SharedBroker.class);
        }
    }
}
