package dev.silt.ingest.protobuf;

import dev.silt.ingest.binary.BinaryInput;
import dev.silt.ingest.binary.Malformed;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.Arrays;

/** The fields that a message may hold, each with a place of its own. */
final class Slots {
    /** What a field that occurs again means. */
    enum Again {
        REPLACES,
        MERGES,
        APPENDS
    }

    record Slot(String name, int number, Wire wire, Again again, int oneof) {
        Slot(String name, int number, Wire wire) {
            this(name, number, wire, Again.REPLACES, ProtoMessage.NO_ONEOF);
        }
    }

    private final Slot[] slots;
    private final Int2IntOpenHashMap places = new Int2IntOpenHashMap();
    private final int oneofs;

    Slots(Slot... slots) {
        this.slots = slots;
        places.defaultReturnValue(-1);
        for (int place = 0; place < slots.length; place++) {
            places.put(slots[place].number(), place);
        }
        oneofs = Arrays.stream(slots).mapToInt(Slot::oneof).max().orElse(ProtoMessage.NO_ONEOF) + 1;
    }

    /** Fields come in any order and may come again, so all are found before any is written. */
    FieldValues scan(byte[] bytes, long span) {
        FieldValues values = new FieldValues(bytes, slots.length, oneofs);
        BinaryInput input = new BinaryInput(bytes, Wire.from(span), Wire.to(span));
        while (input.remaining() > 0) {
            long tag = input.varint();
            Wire wire = Wire.of(tag);
            long value = wire.read(input, Wire.numberOf(tag), 0);
            int place = places.get(Wire.numberOf(tag));
            if (place < 0) {
                continue;
            }
            if (wire == slots[place].wire()) {
                values.put(place, slots[place], value);
            } else {
                unpack(place, wire, new BinaryInput(bytes, Wire.from(value), Wire.to(value)), values);
            }
        }
        return values;
    }

    private void unpack(int place, Wire wire, BinaryInput packed, FieldValues values) {
        Slot slot = slots[place];
        if (wire != Wire.DELIMITED
                || slot.again() != Again.APPENDS
                || !slot.wire().isNumber()) {
            throw new Malformed("the value has the wire type " + wire + " instead of " + slot.wire())
                    .within(slot.name());
        }
        while (packed.remaining() > 0) {
            values.put(place, slot, slot.wire().read(packed, slot.number(), 0));
        }
    }
}
