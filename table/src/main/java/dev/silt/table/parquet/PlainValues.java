package dev.silt.table.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.io.api.Binary;

/** The plain encoding, straight into one buffer. Parquet's own writer sends each byte through two streams. */
final class PlainValues extends ValuesWriter {
    private final boolean lengthPrefixed;
    private ByteBuffer page = ByteBuffer.allocate(0);

    PlainValues(boolean lengthPrefixed) {
        this.lengthPrefixed = lengthPrefixed;
    }

    @Override
    public void writeInteger(int value) {
        reserve(Integer.BYTES).putInt(value);
    }

    @Override
    public void writeLong(long value) {
        reserve(Long.BYTES).putLong(value);
    }

    @Override
    public void writeFloat(float value) {
        reserve(Float.BYTES).putFloat(value);
    }

    @Override
    public void writeDouble(double value) {
        reserve(Double.BYTES).putDouble(value);
    }

    @Override
    public void writeBytes(Binary value) {
        int length = value.length();
        if (lengthPrefixed) {
            writeInteger(length);
        }
        ByteBuffer bytes = value.toByteBuffer();
        reserve(length).put(bytes.array(), bytes.arrayOffset() + bytes.position(), length);
    }

    @Override
    public long getBufferedSize() {
        return page.position();
    }

    @Override
    public long getAllocatedSize() {
        return page.capacity();
    }

    @Override
    public BytesInput getBytes() {
        return BytesInput.from(page.array(), 0, page.position());
    }

    @Override
    public Encoding getEncoding() {
        return Encoding.PLAIN;
    }

    @Override
    public void reset() {
        page.clear();
    }

    @Override
    public String memUsageString(String prefix) {
        return prefix + " plain " + page.capacity();
    }

    private ByteBuffer reserve(int bytes) {
        if (page.remaining() < bytes) {
            int capacity = Math.max(page.position() + bytes, Math.max(1024, page.capacity() * 2));
            page = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(page.flip());
        }
        return page;
    }
}
