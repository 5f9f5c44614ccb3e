package dev.silt.table.keyed;

import dev.silt.table.index.IndexUpdate;

/**
 * What the index holds for a stored row.
 *
 * @param key starts with any byte but 0xFF
 * @param value starts with {@link #NUMBER_BYTES} bytes that the table fills with the row's number
 */
@SuppressWarnings("ArrayRecordComponent") // Passed on to the index, and never compared.
public record IndexedRow(byte[] key, byte[] value) {
    public static final int NUMBER_BYTES = 6;

    public static long numberIn(byte[] value) {
        long number = 0;
        for (int i = 0; i < NUMBER_BYTES; i++) {
            number = number << 8 | (value[i] & 0xFF);
        }
        return number;
    }

    IndexUpdate.Change numbered(long number) {
        for (int i = 0; i < NUMBER_BYTES; i++) {
            value[i] = (byte) (number >>> (8 * (NUMBER_BYTES - 1 - i)));
        }
        return new IndexUpdate.Change(key, value);
    }
}
