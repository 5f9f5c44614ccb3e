package dev.silt.ingest.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.framing.RandomValues;
import dev.silt.ingest.framing.RegistryTopic;
import dev.silt.ingest.registry.MockRegistry;
import dev.silt.spec.model.Format;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Random schemas and values, written by Avro's own library. */
class AvroPropertyTest {
    /** A datum for the library, and what its column must show. */
    private record Sample(@Nullable Object datum, @Nullable Object shown) {
        Sample(@Nullable Object datum) {
            this(datum, datum);
        }
    }

    private record Kind(Schema schema, Supplier<Sample> samples) {}

    private final Random random = new Random(44);
    private final RandomValues values = new RandomValues(random);
    private int names;

    @AutoClose
    private final MockRegistry registry = new MockRegistry();

    @Test
    void everyValueArrivesAndDamageIsNeverWorseThanABadRecord() throws IOException {
        for (int round = 0; round < 120; round++) {
            Kind row = record(3);
            AvroWriter writer = AvroWriter.of(registry, row.schema());
            RegistryTopic whole = new RegistryTopic(Format.AVRO, registry.settings(), null);
            RegistryTopic damaged = new RegistryTopic(Format.AVRO, registry.settings(), null);
            List<String> expected = new ArrayList<>();
            for (int count = 0; count < 25; count++) {
                Sample sample = row.samples().get();
                byte[] message = MockRegistry.framed(writer.id(), writer.encode(sample.datum(), count % 2 == 0));
                whole.add(message);
                damaged.add(values.damaged(message));
                expected.add(sample.shown().toString());
            }

            RecordingSink sink = whole.deliver();
            assertThat(sink.reasons()).as("%s", row.schema()).isEmpty();
            assertThat(sink.rows()).as("%s", row.schema()).isEqualTo(expected);
            RecordingSink rest = damaged.deliver();
            assertThat(rest.changes().size() + rest.reasons().size()).isEqualTo(expected.size());
        }
    }

    private Kind any(int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(8)) {
            case 0 -> record(depth - 1);
            case 1 -> array(any(depth - 1));
            case 2 -> map(any(depth - 1));
            case 3 -> optional(random.nextBoolean() ? scalar() : record(depth - 1));
            case 4 -> choice(scalar(), record(depth - 1));
            default -> scalar();
        };
    }

    private Kind scalar() {
        return switch (random.nextInt(11)) {
            case 0 -> plain(Schema.Type.BOOLEAN, random::nextBoolean);
            case 1 -> plain(Schema.Type.INT, () -> (int) values.whole());
            case 2 -> plain(Schema.Type.LONG, values::whole);
            case 3 -> plain(Schema.Type.FLOAT, values::narrowFraction);
            case 4 -> plain(Schema.Type.DOUBLE, values::wideFraction);
            case 5 -> plain(Schema.Type.STRING, values::text);
            case 6 ->
                new Kind(Schema.create(Schema.Type.BYTES), () -> {
                    byte[] bytes = values.bytes(random.nextInt(9));
                    return new Sample(ByteBuffer.wrap(bytes), HexFormat.of().formatHex(bytes));
                });
            case 7 -> {
                Schema schema = Schema.createFixed(name(), null, null, random.nextInt(5));
                yield new Kind(schema, () -> {
                    byte[] bytes = values.bytes(schema.getFixedSize());
                    return new Sample(
                            new GenericData.Fixed(schema, bytes), HexFormat.of().formatHex(bytes));
                });
            }
            case 8 -> {
                Schema schema = Schema.createEnum(name(), null, null, List.of("S0", "S1", "S2"));
                yield new Kind(schema, () -> new Sample(new GenericData.EnumSymbol(schema, "S" + random.nextInt(3))));
            }
            case 9 -> {
                int scale = random.nextInt(39);
                yield new Kind(LogicalTypes.decimal(38, scale).addToSchema(Schema.create(Schema.Type.BYTES)), () -> {
                    byte[] unscaled = values.bytes(1 + random.nextInt(15));
                    return new Sample(
                            ByteBuffer.wrap(unscaled), new BigDecimal(new BigInteger(unscaled), scale).toPlainString());
                });
            }
            default ->
                new Kind(LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG)), () -> {
                    long micros = random.nextLong(-62_135_596_800_000_000L, 253_402_300_800_000_000L);
                    return new Sample(micros, Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
                });
        };
    }

    private static Kind plain(Schema.Type type, Supplier<Object> data) {
        return new Kind(Schema.create(type), () -> new Sample(data.get()));
    }

    private Kind record(int depth) {
        Map<String, Kind> kinds = new LinkedHashMap<>();
        for (int count = random.nextInt(6); count >= 0; count--) {
            kinds.put(name(), any(depth));
        }
        List<Schema.Field> fields = new ArrayList<>();
        kinds.forEach((name, kind) -> fields.add(new Schema.Field(name, kind.schema())));
        Schema schema = Schema.createRecord(name(), null, null, false, fields);
        return new Kind(schema, () -> {
            GenericData.Record datum = new GenericData.Record(schema);
            Map<String, Object> shown = new LinkedHashMap<>();
            kinds.forEach((name, kind) -> {
                Sample sample = kind.samples().get();
                datum.put(name, sample.datum());
                shown.put(name, sample.shown());
            });
            return new Sample(datum, shown);
        });
    }

    private Kind array(Kind item) {
        return new Kind(Schema.createArray(item.schema()), () -> {
            List<Sample> items =
                    Stream.generate(item.samples()).limit(random.nextInt(5)).toList();
            return new Sample(
                    items.stream().map(Sample::datum).toList(),
                    items.stream().map(Sample::shown).toList());
        });
    }

    private Kind map(Kind value) {
        return new Kind(Schema.createMap(value.schema()), () -> {
            Map<String, Object> datum = new LinkedHashMap<>();
            Map<String, Object> shown = new LinkedHashMap<>();
            for (int count = random.nextInt(4); count > 0; count--) {
                Sample sample = value.samples().get();
                String key = values.text();
                datum.put(key, sample.datum());
                shown.put(key, sample.shown());
            }
            return new Sample(datum, shown.keySet() + "->" + shown.values());
        });
    }

    private Kind optional(Kind kind) {
        List<Schema> branches = Arrays.asList(kind.schema(), Schema.create(Schema.Type.NULL));
        Collections.shuffle(branches, random);
        return new Kind(
                Schema.createUnion(branches),
                () -> random.nextBoolean() ? new Sample(null) : kind.samples().get());
    }

    private Kind choice(Kind first, Kind second) {
        return new Kind(Schema.createUnion(first.schema(), second.schema()), () -> {
            boolean isFirst = random.nextBoolean();
            Sample sample = (isFirst ? first : second).samples().get();
            Map<String, Object> shown = new LinkedHashMap<>();
            shown.put(first.schema().getName(), isFirst ? sample.shown() : null);
            shown.put(second.schema().getName(), isFirst ? null : sample.shown());
            return new Sample(sample.datum(), shown);
        });
    }

    private String name() {
        return "n" + names++;
    }
}
