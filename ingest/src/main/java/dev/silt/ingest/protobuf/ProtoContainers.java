package dev.silt.ingest.protobuf;

import dev.silt.ingest.binary.JsonOutput;
import dev.silt.ingest.binary.Malformed;
import it.unimi.dsi.fastutil.longs.LongList;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writers of the Protobuf values that hold others. */
final class ProtoContainers {
    /** Writes one field of a message that has been scanned. */
    @FunctionalInterface
    interface FieldWriter {
        void write(FieldValues values, int place, JsonOutput output);
    }

    private ProtoContainers() {}

    static ValueWriter message(List<Slots.Slot> fields, List<FieldWriter> fieldWriters) {
        Slots slots = new Slots(fields.toArray(Slots.Slot[]::new));
        byte[][] leads = fields.stream()
                .map(field -> JsonOutput.quoted(field.name(), ":"))
                .toArray(byte[][]::new);
        FieldWriter[] writers = fieldWriters.toArray(FieldWriter[]::new);
        return (bytes, span, output) -> {
            output.open('{');
            FieldValues values = slots.scan(bytes, span);
            for (int place = 0; place < writers.length; place++) {
                try {
                    output.raw(leads[place]);
                    writers[place].write(values, place, output);
                    output.raw(',');
                } catch (Malformed malformed) {
                    throw malformed.within(fields.get(place).name());
                }
            }
            output.close('}');
        };
    }

    static FieldWriter single(ProtoMessage.Label label, ValueWriter writer) {
        return (values, place, output) -> {
            if (values.has(place) || label == ProtoMessage.Label.IMPLICIT) {
                values.write(place, writer, output);
            } else if (label == ProtoMessage.Label.REQUIRED) {
                throw new Malformed("the value is required and missing");
            } else {
                output.raw(JsonOutput.NULL);
            }
        };
    }

    static FieldWriter repeated(ValueWriter writer) {
        return (values, place, output) -> {
            output.open('[');
            LongList items = values.all(place);
            for (int index = 0; index < items.size(); index++) {
                writer.write(values.bytes(), items.getLong(index), output);
                output.raw(',');
            }
            output.close(']');
        };
    }

    /** An object if the keys are strings, and otherwise pairs. Of entries with one key the last counts. */
    static FieldWriter map(Slots.Slot key, ValueWriter keyWriter, Slots.Slot value, ValueWriter valueWriter) {
        Slots slots = new Slots(key, value);
        boolean pairs = key.wire().isNumber();
        return (values, place, output) -> {
            byte[] bytes = values.bytes();
            Map<Object, Long> entries = new LinkedHashMap<>();
            values.all(place).forEach((long span) -> {
                long found = slots.scan(bytes, span).last(0);
                int from = Wire.from(found);
                entries.put(pairs ? (Object) found : ByteBuffer.wrap(bytes, from, Wire.to(found) - from), span);
            });
            output.open(pairs ? '[' : '{');
            for (long span : entries.values()) {
                FieldValues entry = slots.scan(bytes, span);
                if (pairs) {
                    output.open('[');
                }
                entry.write(0, keyWriter, output);
                output.raw(pairs ? ',' : ':');
                entry.write(1, valueWriter, output);
                if (pairs) {
                    output.close(']');
                }
                output.raw(',');
            }
            output.close(pairs ? ']' : '}');
        };
    }

    /** A message that is written as its one field. */
    static ValueWriter unwrapped(Slots.Slot only, FieldWriter writer) {
        Slots slots = new Slots(only);
        return (bytes, span, output) -> writer.write(slots.scan(bytes, span), 0, output);
    }
}
