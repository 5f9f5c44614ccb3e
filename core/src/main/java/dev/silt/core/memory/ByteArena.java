package dev.silt.core.memory;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Many small records in a few large arrays. A batch lives through several collections, which would otherwise trace and
 * copy millions of objects each time.
 */
public final class ByteArena {
    private static final int FIRST_CHUNK_BYTES = 1 << 10;
    private static final int CHUNK_BYTES = 256 << 10;

    private final List<byte[]> chunks = new ArrayList<>();
    private final LongArrayList places = new LongArrayList();
    private final IntArrayList lengths = new IntArrayList();
    private byte[] chunk = {};
    private int used;
    private long bytes;

    /** Makes room for a record, which the caller then fills, and returns its index. */
    public int allocate(int length) {
        if (chunks.isEmpty() || used + length > chunk.length) {
            chunk = new byte[Math.max(length, Math.min(CHUNK_BYTES, Math.max(FIRST_CHUNK_BYTES, 2 * chunk.length)))];
            chunks.add(chunk);
            bytes += chunk.length;
            used = 0;
        }
        places.add(((long) (chunks.size() - 1) << Integer.SIZE) | used);
        lengths.add(length);
        used += length;
        return lengths.size() - 1;
    }

    public void add(byte[] source, int offset, int length) {
        allocate(length);
        System.arraycopy(source, offset, chunk, used - length, length);
    }

    public void add(byte[] record) {
        add(record, 0, record.length);
    }

    public int size() {
        return lengths.size();
    }

    /** The heap that it takes. */
    public long bytes() {
        return bytes + (long) size() * (Long.BYTES + Integer.BYTES);
    }

    /** The array in which a record lies. */
    public byte[] array(int index) {
        return chunks.get((int) (places.getLong(index) >>> Integer.SIZE));
    }

    public int offset(int index) {
        return (int) places.getLong(index);
    }

    public int length(int index) {
        return lengths.getInt(index);
    }

    public byte[] copy(int index) {
        return Arrays.copyOfRange(array(index), offset(index), offset(index) + length(index));
    }
}
