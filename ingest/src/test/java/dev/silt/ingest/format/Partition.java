package dev.silt.ingest.format;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.change.Change;
import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.json.Fields;
import dev.silt.ingest.order.FlowMemory;
import dev.silt.ingest.order.PartitionMemory;
import dev.silt.spec.model.Format;
import dev.silt.spec.model.KafkaSource;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One partition's messages on their way through a decoder. In its JSON, a single quote stands for a double one. */
final class Partition {
    static final long TIMESTAMP_MILLIS = 1_700_000_000_000L;

    private final KafkaSource source;
    private final String topic;
    private final List<SourceRecord> pending = new ArrayList<>();
    private RunDecoder decoder;
    private PartitionMemory memory;
    private RecordingSink sink = new RecordingSink();
    private long offset;

    Partition(Format format, @Nullable String declared) {
        this(new KafkaSource("s", List.of("t"), null, format, declared == null ? null : StructType.fromDDL(declared)));
    }

    Partition(KafkaSource source) {
        this.source = source;
        topic = source.topics().get(0);
        decoder = newDecoder();
        memory = new PartitionMemory("", topic, new FlowMemory(Router.chooses(source)));
    }

    static Partition json(@Nullable String declared) {
        return new Partition(Format.JSON, declared);
    }

    static Partition debezium(@Nullable String declared) {
        return new Partition(Format.DEBEZIUM_JSON, declared);
    }

    static String wrapped(String fields, String payload) {
        return "{'schema':{'type':'struct','fields':[" + fields + "]},'payload':" + payload + "}";
    }

    /** Each change in words: its operation and row, the columns that it keeps, and the row that it moves. */
    static List<String> told(RecordingSink sink) {
        return sink.changes().stream()
                .map(change -> (change.snapshot()
                                ? "snapshot"
                                : change.inserted()
                                        ? "insert"
                                        : Fields.fold(change.operation().name()))
                        + " " + RecordingSink.valuesOf(change)
                        + (change.unchanged() == null ? "" : " keeps " + change.unchanged())
                        + (change.movesKey()
                                ? " from "
                                        + RecordingSink.valuesOf(
                                                requireNonNull(change.oldRow()).get())
                                : ""))
                .toList();
    }

    static List<String> orders(RecordingSink sink) {
        return sink.changes().stream()
                .map(Change::position)
                .map(position -> position == null ? "arrival" : position.major() + "." + position.minor())
                .toList();
    }

    Partition add(String... values) {
        Arrays.stream(values).forEach(value -> keyed(null, value));
        return this;
    }

    Partition keyed(@Nullable String key, @Nullable String value) {
        return raw(bytesOf(key), bytesOf(value));
    }

    Partition raw(byte @Nullable [] key, byte @Nullable [] value) {
        pending.add(new SourceRecord(topic, 0, offset++, TIMESTAMP_MILLIS, key, value));
        return this;
    }

    Partition headed(Map<String, String> headers, String key, @Nullable String value) {
        pending.add(new SourceRecord(
                topic,
                0,
                offset++,
                TIMESTAMP_MILLIS,
                bytesOf(key),
                bytesOf(value),
                name -> bytesOf(headers.get(name))));
        return this;
    }

    /** Delivers what was added, as one run. */
    RecordingSink deliver() {
        return deliver(pending.size());
    }

    /** Delivers some messages, with the rest in hand. */
    RecordingSink deliver(int count) {
        List<Decoded> run = decoder.decode(pending.subList(0, count), pending::stream);
        pending.subList(0, count).clear();
        run.forEach(decoded -> decoded.deliver(sink, memory));
        return sink;
    }

    /** Delivers what was added, and keeps only what a table would have committed. */
    Partition restart() {
        sink = deliver().restarted();
        memory = new PartitionMemory(memory.save(), topic, new FlowMemory(Router.chooses(source)));
        decoder = newDecoder();
        assertThat(decoder.admit(sink.knownShape())).isTrue();
        return this;
    }

    private RunDecoder newDecoder() {
        return Router.chooses(source) ? new Router(source).decoderFor(source) : new SourceDecoder(source);
    }

    private static byte @Nullable [] bytesOf(@Nullable String json) {
        return json == null ? null : json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }
}
