package dev.silt.ingest.avro;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.ingest.binary.BinaryInput;
import dev.silt.ingest.binary.ConnectSchemas;
import dev.silt.ingest.binary.JsonOutput;
import dev.silt.ingest.binary.LogicalValues;
import dev.silt.ingest.binary.Plan;
import dev.silt.ingest.binary.Transcoder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** What an Avro scalar means: by the annotations of Kafka Connect's converter, or else by its logical type. */
final class AvroLogicalTypes {
    private static final List<String> DURATION_PARTS = List.of("months", "days", "milliseconds");

    private AvroLogicalTypes() {}

    /** The library gives no logical type where it is unknown or does not suit its type, as Avro prescribes. */
    static Plan<Transcoder> plan(Schema schema) {
        Plan<Transcoder> physical = AvroScalars.plan(schema);
        if (schema.getLogicalType() == null || isConnectType(schema)) {
            annotated(physical.schema(), schema);
            return physical;
        }
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return new Plan<>(ConnectSchemas.decimal(decimal.getPrecision(), decimal.getScale()), physical.writer());
        }
        return switch (schema.getLogicalType().getName()) {
            case "date" -> named(physical, "Date");
            case "time-millis" -> named(physical, "Time");
            case "time-micros" -> named(physical, "MicroTime");
            case "local-timestamp-millis" -> named(physical, "Timestamp");
            case "local-timestamp-micros" -> named(physical, "MicroTimestamp");
            case "local-timestamp-nanos" -> named(physical, "NanoTimestamp");
            case "timestamp-millis" -> instant(1_000);
            case "timestamp-micros" -> instant(1_000_000);
            case "timestamp-nanos" -> instant(LogicalValues.NANOS_PER_SECOND);
            case "big-decimal" -> new Plan<>(LogicalValues.variableDecimalSchema(), AvroLogicalTypes::bigDecimal);
            case "uuid" ->
                schema.getType() == Schema.Type.FIXED
                        ? new Plan<>(ConnectSchemas.of("string"), AvroLogicalTypes::uuid)
                        : physical;
            case "duration" -> duration();
            default -> physical;
        };
    }

    /** Gives a Connect schema back the name and parameters that it had before it became Avro. */
    static ObjectNode annotated(ObjectNode connect, Schema schema) {
        String name = schema.getProp("connect.name");
        if (name != null) {
            connect.put("name", name);
        }
        parametersOf(schema)
                .forEach(
                        (key, value) -> connect.withObjectProperty("parameters").put(key.toString(), "" + value));
        return connect;
    }

    /**
     * The converter's logical types say less than its annotations: it calls a timestamp without a zone an instant, and
     * an unknown precision 64.
     */
    private static boolean isConnectType(Schema schema) {
        String name = Objects.toString(schema.getProp("connect.name"), "");
        boolean lacksScale = name.endsWith(".Decimal") && !parametersOf(schema).containsKey("scale");
        return (name.startsWith("org.apache.kafka.connect.data.") || name.startsWith("io.debezium.")) && !lacksScale;
    }

    static Map<?, ?> parametersOf(Schema schema) {
        return schema.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters ? parameters : Map.of();
    }

    private static Plan<Transcoder> named(Plan<Transcoder> physical, String debeziumTime) {
        physical.schema().put("name", "io.debezium.time." + debeziumTime);
        return physical;
    }

    private static Plan<Transcoder> instant(int unitsPerSecond) {
        int nanosPerUnit = LogicalValues.NANOS_PER_SECOND / unitsPerSecond;
        return new Plan<>(LogicalValues.instantSchema(), (input, output) -> {
            long count = input.zigzag();
            LogicalValues.instant(
                    Math.floorDiv(count, unitsPerSecond), Math.floorMod(count, unitsPerSecond) * nanosPerUnit, output);
        });
    }

    private static Plan<Transcoder> duration() {
        ObjectNode struct = ConnectSchemas.struct("duration");
        DURATION_PARTS.forEach(part -> ConnectSchemas.addField(struct, part, ConnectSchemas.of("int64")));
        Transcoder unsigned = (input, output) -> output.number(input.littleEndian(Integer.BYTES));
        return new Plan<>(
                struct, AvroContainers.record(DURATION_PARTS, Collections.nCopies(DURATION_PARTS.size(), unsigned)));
    }

    /** Its bytes are Avro again: the unscaled value, then the scale. */
    private static void bigDecimal(BinaryInput input, JsonOutput output) {
        int start = input.skip(input.zigzag());
        BinaryInput parts = new BinaryInput(input.bytes(), start, input.position());
        int from = parts.skip(parts.zigzag());
        int to = parts.position();
        LogicalValues.variableDecimal(input.bytes(), from, to, parts.zigzag(), output);
    }

    private static void uuid(BinaryInput input, JsonOutput output) {
        long high = Long.reverseBytes(input.littleEndian(Long.BYTES));
        output.raw("\"" + new UUID(high, Long.reverseBytes(input.littleEndian(Long.BYTES))) + '"');
    }
}
