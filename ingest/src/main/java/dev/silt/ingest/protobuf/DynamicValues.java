package dev.silt.ingest.protobuf;

import dev.silt.ingest.binary.JsonOutput;
import dev.silt.ingest.protobuf.Slots.Again;
import dev.silt.ingest.protobuf.Slots.Slot;
import java.util.List;

/** Writes Google's Struct, ListValue and Value as the JSON that they stand for. */
final class DynamicValues {
    static final ValueWriter STRUCT = ProtoContainers.unwrapped(
            new Slot("fields", 1, Wire.DELIMITED, Again.APPENDS, ProtoMessage.NO_ONEOF),
            ProtoContainers.map(
                    new Slot("key", 1, Wire.DELIMITED),
                    ProtoScalars.TEXT,
                    new Slot("value", 2, Wire.DELIMITED, Again.MERGES, ProtoMessage.NO_ONEOF),
                    DynamicValues::value));
    static final ValueWriter LIST = ProtoContainers.unwrapped(
            new Slot("values", 1, Wire.DELIMITED, Again.APPENDS, ProtoMessage.NO_ONEOF),
            ProtoContainers.repeated(DynamicValues::value));

    private static final Slots KINDS = new Slots(
            new Slot("number_value", 2, Wire.FIXED64, Again.REPLACES, 0),
            new Slot("string_value", 3, Wire.DELIMITED, Again.REPLACES, 0),
            new Slot("bool_value", 4, Wire.VARINT, Again.REPLACES, 0),
            new Slot("struct_value", 5, Wire.DELIMITED, Again.MERGES, 0),
            new Slot("list_value", 6, Wire.DELIMITED, Again.MERGES, 0),
            new Slot("null_value", 1, Wire.VARINT, Again.REPLACES, 0));
    private static final List<ValueWriter> WRITERS =
            List.of(ProtoScalars.DOUBLE, ProtoScalars.TEXT, ProtoScalars.TRUTH, STRUCT, LIST);

    private DynamicValues() {}

    /** A column of any values keeps a string's quotes, or "1" and 1 would be the same. */
    static void quoted(byte[] bytes, long span, JsonOutput output) {
        int start = output.size();
        value(bytes, span, output);
        output.quoteFrom(start);
    }

    private static void value(byte[] bytes, long span, JsonOutput output) {
        FieldValues kinds = KINDS.scan(bytes, span);
        for (int place = 0; place < WRITERS.size(); place++) {
            if (kinds.has(place)) {
                kinds.write(place, WRITERS.get(place), output);
                return;
            }
        }
        output.raw(JsonOutput.NULL);
    }
}
