package dev.silt.table.keyed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * The numbers of a file's rows, which rise with their positions. The index knows a row by its number, and a row keeps
 * its number through compaction, so compaction never touches the index. Numbers exist only in the index.
 *
 * @param offsets from {@code first}; null when the numbers are consecutive
 */
record RowNumbers(long first, long last, @Nullable RoaringBitmap offsets) {

    static RowNumbers consecutive(long first, long count) {
        return new RowNumbers(first, first + count - 1, null);
    }

    /** Collects rising numbers. */
    static final class Builder {
        private final RoaringBitmap offsets = new RoaringBitmap();
        private long first = -1;

        void add(long number) {
            first = first < 0 ? number : first;
            offsets.add((int) (number - first));
        }

        RowNumbers build() {
            return new RowNumbers(
                    first, first + offsets.last(), offsets.last() + 1 == offsets.getCardinality() ? null : offsets);
        }
    }

    /** Returns -1 if the file does not have that row. */
    int positionOf(long number) {
        if (number < first || number > last) {
            return -1;
        }
        int offset = (int) (number - first);
        if (offsets == null) {
            return offset;
        }
        return offsets.contains(offset) ? offsets.rank(offset) - 1 : -1;
    }

    LongSupplier inOrder() {
        IntIterator next =
                (offsets == null ? RoaringBitmap.bitmapOfRange(0, last - first + 1) : offsets).getIntIterator();
        return () -> first + next.next();
    }

    byte[] toBytes() {
        ByteBuffer bytes =
                ByteBuffer.allocate(2 * Long.BYTES + (offsets == null ? 0 : offsets.serializedSizeInBytes()));
        bytes.putLong(first).putLong(last);
        if (offsets != null) {
            offsets.serialize(bytes);
        }
        return bytes.array();
    }

    static RowNumbers fromBytes(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        long first = bytes.getLong();
        long last = bytes.getLong();
        if (!bytes.hasRemaining()) {
            return new RowNumbers(first, last, null);
        }
        RoaringBitmap offsets = new RoaringBitmap();
        try {
            offsets.deserialize(bytes);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return new RowNumbers(first, last, offsets);
    }
}
