package dev.silt.ingest.protobuf;

import dev.silt.ingest.binary.BinaryInput;
import dev.silt.ingest.binary.Malformed;
import dev.silt.ingest.json.JsonInput;

/** How a value is laid out in a message, and the reading of it. */
enum Wire {
    VARINT,
    FIXED64,
    DELIMITED,
    GROUP,
    END_OF_GROUP,
    FIXED32;

    private static final Wire[] BY_CODE = values();
    private static final int CODE_BITS = 3;

    static Wire of(long tag) {
        int code = (int) tag & ((1 << CODE_BITS) - 1);
        if (code >= BY_CODE.length || numberOf(tag) == 0 || tag >>> Integer.SIZE != 0) {
            throw new Malformed("a field has the impossible tag " + Long.toUnsignedString(tag));
        }
        return BY_CODE[code];
    }

    static int numberOf(long tag) {
        return (int) (tag >>> CODE_BITS);
    }

    /** Where some bytes are, as one number. Zero is an empty span, so zero is the default of every type. */
    static long span(int from, int to) {
        return ((long) from << Integer.SIZE) | to;
    }

    static int from(long span) {
        return (int) (span >>> Integer.SIZE);
    }

    static int to(long span) {
        return (int) span;
    }

    boolean isNumber() {
        return this == VARINT || this == FIXED64 || this == FIXED32;
    }

    /** The bits of a number, or the span of anything else. */
    long read(BinaryInput input, int number, int depth) {
        return switch (this) {
            case VARINT -> input.varint();
            case FIXED64 -> input.littleEndian(Long.BYTES);
            case FIXED32 -> input.littleEndian(Integer.BYTES);
            case DELIMITED -> span(input.skip(input.varint()), input.position());
            case GROUP -> group(input, number, depth);
            case END_OF_GROUP -> throw new Malformed("a group ends that has not begun");
        };
    }

    private static long group(BinaryInput input, int number, int depth) {
        if (depth == JsonInput.MAX_NESTING) {
            throw new Malformed("groups are nested more than " + depth + " deep, which is the limit");
        }
        int from = input.position();
        while (true) {
            int to = input.position();
            long tag = input.varint();
            if (of(tag) == END_OF_GROUP && numberOf(tag) == number) {
                return span(from, to);
            }
            of(tag).read(input, numberOf(tag), depth + 1);
        }
    }
}
