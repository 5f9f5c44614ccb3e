package dev.silt.ingest.binary;

/** Reads the numbers that Avro and Protobuf are made of. No length is believed beyond the bytes that are there. */
public final class BinaryInput {
    private final byte[] bytes;
    private final int end;
    private int position;

    public BinaryInput(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.position = from;
        this.end = to;
    }

    public static long unzigzag(long number) {
        return (number >>> 1) ^ -(number & 1);
    }

    public byte[] bytes() {
        return bytes;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    public long varint() {
        long number = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            if (position == end) {
                throw new Malformed("the bytes end too early");
            }
            byte next = bytes[position++];
            number |= (long) (next & 0x7F) << shift;
            if (next >= 0 && (shift < Long.SIZE - 1 || next <= 1)) {
                return number;
            }
        }
        throw new Malformed("a number has more than 64 bits");
    }

    public long zigzag() {
        return unzigzag(varint());
    }

    /** An unsigned number of up to eight bytes. */
    public long littleEndian(int size) {
        int from = skip(size);
        long number = 0;
        for (int index = from + size - 1; index >= from; index--) {
            number = (number << Byte.SIZE) | (bytes[index] & 0xFF);
        }
        return number;
    }

    /** Returns where the bytes passed over begin. */
    public int skip(long length) {
        if (length < 0 || length > remaining()) {
            throw new Malformed("a value claims " + length + " bytes, and " + remaining() + " are left");
        }
        int from = position;
        position += (int) length;
        return from;
    }
}
