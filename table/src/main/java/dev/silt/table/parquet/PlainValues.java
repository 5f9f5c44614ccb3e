package dev.silt.table.parquet;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.io.api.Binary;

/** The plain encoding, straight into one array. Parquet's own writer sends each byte through two streams. */
final class PlainValues extends ValuesWriter {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final boolean lengthPrefixed;
    private final OutputStream appender = new Appender();
    private byte[] page = new byte[256];
    private int size;

    PlainValues(boolean lengthPrefixed) {
        this.lengthPrefixed = lengthPrefixed;
    }

    @Override
    public void writeInteger(int value) {
        int offset = reserve(Integer.BYTES);
        INTS.set(page, offset, value);
    }

    @Override
    public void writeLong(long value) {
        int offset = reserve(Long.BYTES);
        LONGS.set(page, offset, value);
    }

    @Override
    public void writeFloat(float value) {
        writeInteger(Float.floatToRawIntBits(value));
    }

    @Override
    public void writeDouble(double value) {
        writeLong(Double.doubleToRawLongBits(value));
    }

    @Override
    public void writeBytes(Binary value) {
        if (lengthPrefixed) {
            writeInteger(value.length());
        }
        try {
            value.writeTo(appender);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long getBufferedSize() {
        return size;
    }

    @Override
    public long getAllocatedSize() {
        return page.length;
    }

    @Override
    public BytesInput getBytes() {
        return BytesInput.from(page, 0, size);
    }

    @Override
    public Encoding getEncoding() {
        return Encoding.PLAIN;
    }

    @Override
    public void reset() {
        size = 0;
    }

    @Override
    public String memUsageString(String prefix) {
        return prefix + " plain " + page.length;
    }

    /** Returns where the bytes go. It may replace the array. */
    private int reserve(int bytes) {
        int offset = size;
        size += bytes;
        if (size > page.length) {
            page = Arrays.copyOf(page, Math.max(size, page.length * 2));
        }
        return offset;
    }

    /** The one way to get at a binary value's bytes that neither copies nor wraps them. */
    private final class Appender extends OutputStream {
        @Override
        public void write(int value) {
            int offset = reserve(1);
            page[offset] = (byte) value;
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            int offset = reserve(length);
            System.arraycopy(bytes, start, page, offset, length);
        }
    }
}
