package dev.silt.ingest.protobuf;

import dev.silt.ingest.binary.JsonOutput;
import dev.silt.ingest.binary.Malformed;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** What one message holds, by the places of its {@link Slots}. */
final class FieldValues {
    private static final int MAX_OCCURRENCES = 1 << 22;

    private final byte[] bytes;
    private final long[] last;
    private final boolean[] present;
    /** For each oneof, the place of its field plus one. */
    private final int[] chosen;

    private final @Nullable LongArrayList[] all;

    FieldValues(byte[] bytes, int places, int oneofs) {
        this.bytes = bytes;
        this.last = new long[places];
        this.present = new boolean[places];
        this.chosen = new int[oneofs];
        this.all = new LongArrayList[places];
    }

    void put(int place, Slots.Slot slot, long value) {
        if (slot.oneof() != ProtoMessage.NO_ONEOF) {
            int earlier = chosen[slot.oneof()] - 1;
            if (earlier >= 0 && earlier != place) {
                present[earlier] = false;
                all[earlier] = null;
            }
            chosen[slot.oneof()] = place + 1;
        }
        if (present[place] && slot.again() != Slots.Again.REPLACES) {
            append(place, slot, value);
        }
        present[place] = true;
        last[place] = value;
    }

    boolean has(int place) {
        return present[place];
    }

    /** Zero for a field that is absent. */
    long last(int place) {
        return last[place];
    }

    LongList all(int place) {
        LongList several = all[place];
        if (several != null) {
            return several;
        }
        return present[place] ? LongList.of(last[place]) : LongList.of();
    }

    byte[] bytes() {
        return bytes;
    }

    /** Writes a field that is not repeated. A message that came in parts is their concatenation. */
    void write(int place, ValueWriter writer, JsonOutput output) {
        LongList parts = all[place];
        if (parts == null) {
            writer.write(bytes, last[place], output);
            return;
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        parts.forEach((long part) -> whole.write(bytes, Wire.from(part), Wire.to(part) - Wire.from(part)));
        output.charge(whole.size());
        writer.write(whole.toByteArray(), Wire.span(0, whole.size()), output);
    }

    private void append(int place, Slots.Slot slot, long value) {
        LongArrayList values = all[place];
        if (values == null) {
            values = new LongArrayList();
            values.add(last[place]);
            all[place] = values;
        }
        if (values.size() == MAX_OCCURRENCES) {
            throw new Malformed("there are more than " + MAX_OCCURRENCES + " values, which is the limit")
                    .within(slot.name());
        }
        values.add(value);
    }
}
