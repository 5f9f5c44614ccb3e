package dev.silt.table.parquet;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** An open stream as the file that Parquet writes. Closing it only flushes, so that the stream's owner closes it once. */
final class StreamOutputFile extends PositionOutputStream implements OutputFile {
    private final OutputStream out;
    private long position;

    StreamOutputFile(OutputStream out) {
        // Parquet writes its footer a few bytes at a time.
        this.out = new BufferedOutputStream(out);
    }

    @Override
    public void write(int value) throws IOException {
        out.write(value);
        position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
        position += length;
    }

    @Override
    public void close() throws IOException {
        out.flush();
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
        return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
        return this;
    }

    @Override
    public boolean supportsBlockSize() {
        return false;
    }

    @Override
    public long defaultBlockSize() {
        return 0;
    }
}
