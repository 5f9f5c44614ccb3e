package dev.silt.table.log;

import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads and writes deletion vectors. A file is a version byte and then, for each vector, its size, its bytes and their
 * CRC-32, all big-endian. The bytes are a magic number and a portable 64-bit Roaring bitmap, little-endian.
 */
public final class DeletionVectors {
    private static final byte FILE_VERSION = 1;
    private static final int PORTABLE_MAGIC = 1681511377;
    private static final int NATIVE_MAGIC = 1681511376;
    private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES + Integer.BYTES;
    private static final int FRAME_BYTES = 2 * Integer.BYTES;

    private DeletionVectors() {}

    /** The positions of the deleted rows. */
    public static RoaringBitmap read(TableFolder folder, DeletionVector vector) {
        try {
            RoaringBitmap rows =
                    deserialize(vector.isInline() ? ByteBuffer.wrap(vector.inlineBytes()) : stored(folder, vector));
            if (rows.getLongCardinality() != vector.cardinality()) {
                throw new IOException("It marks " + rows.getLongCardinality() + " rows");
            }
            return rows;
        } catch (IOException failure) {
            throw new UncheckedIOException("Cannot read " + vector + " of " + folder.resolve(""), failure);
        }
    }

    /** Writes the bitmaps, which stay as they are, into one durable file in the folder {@code prefix}. */
    public static List<DeletionVector> write(TableFolder folder, String prefix, List<RoaringBitmap> bitmaps) {
        if (bitmaps.isEmpty()) {
            return List.of();
        }
        UUID file = UUID.randomUUID();
        List<DeletionVector> vectors = new ArrayList<>();
        try (OutputStream out = folder.create(DeletionVector.fileName(prefix, file))) {
            out.write(FILE_VERSION);
            int offset = 1;
            for (RoaringBitmap rows : bitmaps) {
                byte[] frame = frame(rows);
                out.write(frame);
                vectors.add(DeletionVector.relative(
                        prefix, file, offset, frame.length - FRAME_BYTES, rows.getLongCardinality()));
                offset = Math.addExact(offset, frame.length);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return vectors;
    }

    private static byte[] frame(RoaringBitmap rows) {
        RoaringBitmap compact = rows.clone();
        compact.runOptimize();
        int size = HEADER_BYTES + compact.serializedSizeInBytes();
        ByteBuffer frame = ByteBuffer.allocate(size + FRAME_BYTES).putInt(size);
        ByteBuffer body = frame.slice().order(ByteOrder.LITTLE_ENDIAN);
        // One bucket, with key 0, holds the first 2^32 positions.
        compact.serialize(body.putInt(PORTABLE_MAGIC).putLong(1).putInt(0));
        return frame.putInt(Integer.BYTES + size, checksum(frame, size)).array();
    }

    private static ByteBuffer stored(TableFolder folder, DeletionVector vector) throws IOException {
        int size = vector.sizeInBytes();
        int offset = Objects.requireNonNullElse(vector.offset(), 0);
        ByteBuffer frame = ByteBuffer.wrap(folder.read(vector.relativePath(), offset, size + FRAME_BYTES));
        if (frame.getInt(0) != size || frame.getInt(Integer.BYTES + size) != checksum(frame, size)) {
            throw new IOException("Its size or checksum is wrong");
        }
        return frame.slice(Integer.BYTES, size);
    }

    private static int checksum(ByteBuffer frame, int size) {
        CRC32 checksum = new CRC32();
        checksum.update(frame.slice(Integer.BYTES, size));
        return (int) checksum.getValue();
    }

    private static RoaringBitmap deserialize(ByteBuffer bytes) throws IOException {
        int magic = bytes.order(ByteOrder.LITTLE_ENDIAN).getInt();
        long buckets = switch (magic) {
            case PORTABLE_MAGIC -> bytes.getLong();
            case NATIVE_MAGIC -> bytes.getInt();
            default -> throw new IOException("Its magic number is " + magic);
        };
        RoaringBitmap rows = new RoaringBitmap();
        if (buckets > 0) {
            int keyOrSize = bytes.getInt();
            if (buckets > 1 || (magic == PORTABLE_MAGIC && keyOrSize != 0)) {
                throw new IOException("It marks rows past position 2^32");
            }
            rows.deserialize(bytes);
        }
        return rows;
    }
}
