package dev.silt.bench.feed;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A new Kafka topic and the feed that fills it. */
public final class FeedTopic implements AutoCloseable {
    private static final int PARTITIONS = 4;
    private static final int PRODUCER_BATCH_BYTES = 256 * 1024;

    private final String bootstrapServers;
    private final String name;
    private final Feed feed;
    private final KafkaProducer<byte[], byte[]> producer;
    private volatile @Nullable Exception failure;

    public FeedTopic(String bootstrapServers, String name, String compression, Feed feed)
            throws ExecutionException, InterruptedException {
        this.bootstrapServers = bootstrapServers;
        this.name = name;
        this.feed = feed;
        create(bootstrapServers, name);
        // With one request in flight, a partition that is not yet ready cannot reorder the first batches.
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", bootstrapServers,
                "compression.type", compression,
                "batch.size", PRODUCER_BATCH_BYTES,
                "max.in.flight.requests.per.connection", 1,
                "send.buffer.bytes", -1);
        this.producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    public static void create(String bootstrapServers, String name) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers))) {
            var topic = new NewTopic(name, PARTITIONS, (short) 1).configs(Map.of("retention.ms", "-1"));
            admin.createTopics(List.of(topic)).all().get();
        }
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }

    public String name() {
        return name;
    }

    public Feed feed() {
        return feed;
    }

    public void produceSnapshot() {
        feed.snapshot(this::send);
        flush();
    }

    public void produceChangesUpTo(int total) {
        feed.changesUpTo(total, this::send);
        flush();
    }

    public void produceHeldChanges() {
        feed.deliverHeld(this::send);
        flush();
    }

    private void send(Event event) {
        send(event, position -> {});
    }

    /** Sends the event, and a tombstone after a delete. The producer's thread reports where the event landed. */
    public void send(Event event, Consumer<RecordMetadata> onStored) {
        byte[] key = feed.json().key(event);
        send(new ProducerRecord<>(name, key, feed.json().value(event)), onStored);
        if (event.kind() == Event.Kind.DELETE) {
            send(new ProducerRecord<>(name, key, null), position -> {});
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure for flush.
    private void send(ProducerRecord<byte[], byte[]> message, Consumer<RecordMetadata> onStored) {
        producer.send(message, (position, exception) -> {
            if (exception == null) {
                onStored.accept(position);
            } else {
                failure = exception;
            }
        });
    }

    public void flush() {
        producer.flush();
        if (failure != null) {
            throw new IllegalStateException("The broker did not store all of " + name, failure);
        }
    }

    @Override
    public void close() {
        producer.close();
    }
}
