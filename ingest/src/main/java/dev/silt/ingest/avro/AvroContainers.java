package dev.silt.ingest.avro;

import dev.silt.ingest.binary.BinaryInput;
import dev.silt.ingest.binary.JsonOutput;
import dev.silt.ingest.binary.Malformed;
import dev.silt.ingest.binary.Transcoder;
import java.util.List;

/** Transcoders of the Avro values that hold others. */
final class AvroContainers {
    /** Items such as null take no bytes, so the bytes that are left do not bound their number. */
    private static final int MAX_EMPTY_ITEMS = 65_536;

    private AvroContainers() {}

    static Transcoder record(List<String> names, List<Transcoder> writers) {
        byte[][] leads =
                names.stream().map(name -> JsonOutput.quoted(name, ":")).toArray(byte[][]::new);
        Transcoder[] fields = writers.toArray(Transcoder[]::new);
        return (input, output) -> {
            output.open('{');
            for (int place = 0; place < fields.length; place++) {
                try {
                    output.raw(leads[place]);
                    fields[place].transcode(input, output);
                    output.raw(',');
                } catch (Malformed malformed) {
                    throw malformed.within(names.get(place));
                }
            }
            output.close('}');
        };
    }

    static Transcoder union(List<Transcoder> writers) {
        Transcoder[] branches = writers.toArray(Transcoder[]::new);
        return (input, output) ->
                branches[AvroScalars.choice(input, branches.length, "a union")].transcode(input, output);
    }

    static Transcoder array(Transcoder item) {
        return blocks('[', item, ']');
    }

    static Transcoder map(Transcoder value) {
        Transcoder entry = (input, output) -> {
            AvroScalars.text(input, output);
            output.raw(':');
            value.transcode(input, output);
        };
        return blocks('{', entry, '}');
    }

    static Transcoder pair(Transcoder key, Transcoder value) {
        return (input, output) -> {
            output.open('[');
            key.transcode(input, output);
            output.raw(',');
            value.transcode(input, output);
            output.close(']');
        };
    }

    private static Transcoder blocks(char opening, Transcoder item, char closing) {
        return (input, output) -> {
            output.open(opening);
            long allowed = (long) input.remaining() + MAX_EMPTY_ITEMS;
            for (long count = blockCount(input); count != 0; count = blockCount(input)) {
                if (count < 0 || count > allowed) {
                    throw new Malformed("an array or map claims " + Long.toUnsignedString(count) + " items, and "
                            + input.remaining() + " bytes are left");
                }
                allowed -= count;
                for (; count > 0; count--) {
                    item.transcode(input, output);
                    output.raw(',');
                }
            }
            output.close(closing);
        };
    }

    /** A negative count is followed by the block's size in bytes. */
    private static long blockCount(BinaryInput input) {
        long count = input.zigzag();
        if (count >= 0) {
            return count;
        }
        input.zigzag();
        return -count;
    }
}
