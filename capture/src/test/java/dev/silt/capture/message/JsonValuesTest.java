package dev.silt.capture.message;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;

/** What other consumers read must be what Kafka Connect would have written. */
class JsonValuesTest {
    private final Random random = new Random(7);

    private record Sample(SchemaBuilder schema, Supplier<Object> values) {}

    @Test
    void writesWhatJsonConverterWrites() throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        JsonBuffer buffer = new JsonBuffer();
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", "false", "replace.null.with.default", "false"), false);
            for (int round = 0; round < 500; round++) {
                Sample sample = struct(3);
                Object value = sample.values().get();
                Schema schema = ((Struct) value).schema();
                assertThat(mapper.readTree(
                                buffer.write(out -> JsonValues.of(schema).write(out, value))))
                        .isEqualTo(mapper.readTree(converter.fromConnectData("topic", schema, value)));
            }
        }
    }

    private Sample any(int depth) {
        return switch (random.nextInt(depth > 0 ? 13 : 9)) {
            case 0 -> new Sample(SchemaBuilder.int16().defaultValue((short) 5), () -> (short) random.nextInt());
            case 1 -> new Sample(SchemaBuilder.int64(), random::nextLong);
            case 2 ->
                new Sample(
                        SchemaBuilder.float32(), () -> random.nextInt(9) == 0 ? Float.NaN : random.nextInt(9999) / 8f);
            case 3 -> new Sample(SchemaBuilder.float64(), random::nextGaussian);
            case 4 -> new Sample(SchemaBuilder.bool(), random::nextBoolean);
            case 5 -> new Sample(SchemaBuilder.string().defaultValue("default"), this::text);
            case 6 ->
                new Sample(
                        SchemaBuilder.bytes(),
                        () -> StandardCharsets.UTF_8.encode(text()).slice().array());
            case 7 ->
                new Sample(
                        org.apache.kafka.connect.data.Decimal.builder(3),
                        () -> BigDecimal.valueOf(random.nextLong(), 3));
            case 8 ->
                new Sample(
                        org.apache.kafka.connect.data.Timestamp.builder(),
                        () -> java.util.Date.from(Instant.ofEpochMilli(random.nextInt())));
            case 9 -> {
                Sample element = any(depth - 1);
                yield new Sample(
                        SchemaBuilder.array(element.schema().optional().build()),
                        () -> Arrays.asList(orNull(element), orNull(element)));
            }
            case 10 ->
                new Sample(
                        SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT32_SCHEMA),
                        () -> Map.of(text(), random.nextInt()));
            case 11 ->
                new Sample(
                        SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA),
                        () -> Map.of(random.nextInt(), text()));
            default -> struct(depth - 1);
        };
    }

    private Sample struct(int depth) {
        List<Sample> fields =
                Stream.generate(() -> any(depth)).limit(1 + random.nextInt(4)).toList();
        SchemaBuilder schema = SchemaBuilder.struct().optional();
        IntStream.range(0, fields.size())
                .forEach(i -> schema.field(
                        i + text(), fields.get(i).schema().optional().build()));
        return new Sample(schema, () -> {
            Struct struct = new Struct(schema.build());
            schema.fields().forEach(field -> struct.put(field, orNull(fields.get(field.index()))));
            return struct;
        });
    }

    private Object orNull(Sample sample) {
        return random.nextInt(4) == 0 ? null : sample.values().get();
    }

    private String text() {
        return List.of("", "plain", "\"\\\n\t\u0001", "žluť 😀").get(random.nextInt(4));
    }
}
