package dev.silt.ingest.protobuf;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.ingest.binary.ConnectSchemas;
import dev.silt.ingest.binary.JsonOutput;
import dev.silt.ingest.binary.LogicalValues;
import dev.silt.ingest.binary.Malformed;
import dev.silt.ingest.binary.Plan;
import dev.silt.ingest.json.Fields;
import dev.silt.ingest.json.JsonInput;
import dev.silt.ingest.protobuf.Slots.Slot;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The messages that stand for one value, such as a time or a decimal. */
final class WellKnownTypes {
    private static final long MAX_SECONDS = 315_576_000_000L;
    private static final Slots SECONDS_AND_NANOS = numbers("seconds", "nanos");
    private static final Slots DATE = numbers("year", "month", "day");
    private static final Slots TIME_OF_DAY = numbers("hours", "minutes", "seconds", "nanos");
    private static final Slots DECIMAL =
            new Slots(new Slot("value", 1, Wire.DELIMITED), new Slot("scale", 3, Wire.VARINT));

    /** Each takes the parameters of the field. */
    private static final Map<String, Function<Map<String, String>, Plan<ValueWriter>>> PLANS = new HashMap<>();

    static {
        add("google.protobuf.Timestamp", LogicalValues::instantSchema, WellKnownTypes::timestamp);
        add("google.protobuf.Duration", () -> ConnectSchemas.of("int64"), WellKnownTypes::duration);
        add("google.protobuf.Struct", ConnectSchemas::jsonText, DynamicValues.STRUCT);
        add("google.protobuf.ListValue", ConnectSchemas::jsonText, DynamicValues.LIST);
        add("google.protobuf.Value", ConnectSchemas::jsonText, DynamicValues::quoted);
        add("google.type.Date", () -> ConnectSchemas.named("string", "io.debezium.time.IsoDate"), WellKnownTypes::date);
        add("google.type.TimeOfDay", () -> ConnectSchemas.of("int64"), WellKnownTypes::timeOfDay);
        PLANS.put("confluent.type.Decimal", WellKnownTypes::decimal);
        for (String name :
                List.of("Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes")) {
            PLANS.put("google.protobuf." + name + "Value", parameters -> wrapper(Fields.fold(name)));
        }
    }

    private WellKnownTypes() {}

    static boolean contains(String name) {
        return PLANS.containsKey(name);
    }

    static Plan<ValueWriter> plan(String name, Map<String, String> parameters) {
        return requireNonNull(PLANS.get(name)).apply(parameters);
    }

    private static void add(String name, Supplier<ObjectNode> schema, ValueWriter writer) {
        PLANS.put(name, parameters -> new Plan<>(schema.get(), writer));
    }

    private static Slots numbers(String... names) {
        return new Slots(IntStream.range(0, names.length)
                .mapToObj(place -> new Slot(names[place], place + 1, Wire.VARINT))
                .toArray(Slot[]::new));
    }

    private static Plan<ValueWriter> wrapper(String scalar) {
        Plan<ValueWriter> plan = ProtoScalars.plan(scalar);
        return new Plan<>(
                plan.schema(),
                ProtoContainers.unwrapped(
                        new Slot("value", 1, requireNonNull(ProtoScalars.wireOf(scalar))),
                        ProtoContainers.single(ProtoMessage.Label.IMPLICIT, plan.writer())));
    }

    private static void timestamp(byte[] bytes, long span, JsonOutput output) {
        FieldValues parts = SECONDS_AND_NANOS.scan(bytes, span);
        LogicalValues.instant(parts.last(0), below(LogicalValues.NANOS_PER_SECOND, parts.last(1)), output);
    }

    private static void duration(byte[] bytes, long span, JsonOutput output) {
        FieldValues parts = SECONDS_AND_NANOS.scan(bytes, span);
        long seconds = parts.last(0);
        long nanos = ProtoScalars.signed32(parts.last(1));
        if (seconds < -MAX_SECONDS || seconds > MAX_SECONDS || Math.abs(nanos) >= LogicalValues.NANOS_PER_SECOND) {
            throw new Malformed("a duration of " + seconds + " seconds and " + nanos + " nanoseconds is out of range");
        }
        output.number(TimeUnit.SECONDS.toMicros(seconds) + nanos / 1000);
    }

    /** One that leaves a part at zero is written as it is, so a column that is declared a string can take it. */
    private static void date(byte[] bytes, long span, JsonOutput output) {
        FieldValues parts = DATE.scan(bytes, span);
        LogicalValues.part('"', below(10_000, parts.last(0)), 4, output);
        LogicalValues.part('-', below(13, parts.last(1)), 2, output);
        LogicalValues.part('-', below(32, parts.last(2)), 2, output);
        output.raw('"');
    }

    /** The type allows the hour 24 and a leap second. */
    private static void timeOfDay(byte[] bytes, long span, JsonOutput output) {
        FieldValues parts = TIME_OF_DAY.scan(bytes, span);
        long seconds = below(25, parts.last(0)) * 3600L + below(60, parts.last(1)) * 60L + below(61, parts.last(2));
        output.number(TimeUnit.SECONDS.toMicros(seconds) + below(LogicalValues.NANOS_PER_SECOND, parts.last(3)) / 1000);
    }

    /** Each value has a scale of its own, which need not be the one that the field states. */
    private static Plan<ValueWriter> decimal(Map<String, String> parameters) {
        int scale = count(parameters.get("scale"));
        ObjectNode schema = scale < 0
                ? LogicalValues.variableDecimalSchema()
                : ConnectSchemas.decimal(Math.max(0, count(parameters.get("precision"))), scale);
        return new Plan<>(schema, (bytes, span, output) -> {
            FieldValues parts = DECIMAL.scan(bytes, span);
            long digits = parts.last(0);
            boolean zero = Wire.from(digits) == Wire.to(digits);
            byte[] unscaled = zero ? new byte[1] : Arrays.copyOfRange(bytes, Wire.from(digits), Wire.to(digits));
            int ownScale = ProtoScalars.signed32(parts.last(1));
            if (scale < 0) {
                LogicalValues.variableDecimal(unscaled, 0, unscaled.length, ownScale, output);
            } else if (unscaled.length > JsonInput.MAX_NUMBER_LENGTH) {
                throw new Malformed("a decimal has " + unscaled.length + " bytes");
            } else {
                output.raw(new BigDecimal(new BigInteger(unscaled), ownScale).toString());
            }
        });
    }

    private static int count(@Nullable String text) {
        return text != null && text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    }

    private static int below(int bound, long part) {
        if (part < 0 || part >= bound) {
            throw new Malformed("a part of a date or time is " + part + ", and must be from 0 to " + (bound - 1));
        }
        return (int) part;
    }
}
