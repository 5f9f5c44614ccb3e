package dev.silt.capture.run;

import dev.silt.capture.database.LogPoint;
import dev.silt.capture.message.Message;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** A queue of messages on disk. It need not outlast a crash, after which its table is snapshotted again. */
final class HeldChanges implements AutoCloseable {

    record Held(LogPoint point, long transaction, Message message) {}

    private final DataOutputStream out;
    private final DataInputStream in;
    private long unread;
    private @Nullable Held first;

    HeldChanges(Path folder) throws IOException {
        Path file = Files.createTempFile(Files.createDirectories(folder), "held", null);
        out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
        in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)));
        // The open streams keep it, so nothing is left behind.
        Files.delete(file);
    }

    void add(Held held) throws IOException {
        out.writeLong(held.point().major());
        out.writeLong(held.point().minor());
        out.writeLong(held.transaction());
        byte[] key = held.message().key();
        write(key == null ? new byte[0] : key);
        write(held.message().value());
        out.writeByte(held.message().headers().size());
        for (Header header : held.message().headers()) {
            out.writeUTF(header.key());
            write(header.value());
        }
        unread++;
    }

    /** Removes and returns the first, if there is one and it is wanted. */
    @Nullable
    Held takeIf(Predicate<Held> wanted) throws IOException {
        if (first == null && unread > 0) {
            out.flush();
            first = readHeld();
            unread--;
        }
        Held taken = first;
        if (taken == null || !wanted.test(taken)) {
            return null;
        }
        first = null;
        return taken;
    }

    private Held readHeld() throws IOException {
        LogPoint point = new LogPoint(in.readLong(), in.readLong());
        long transaction = in.readLong();
        byte[] key = read();
        byte[] value = read();
        List<Header> headers = new ArrayList<>();
        for (int left = in.readByte(); left > 0; left--) {
            headers.add(new RecordHeader(in.readUTF(), read()));
        }
        return new Held(point, transaction, new Message(key.length == 0 ? null : key, value, headers));
    }

    private void write(byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private byte[] read() throws IOException {
        return in.readNBytes(in.readInt());
    }

    @Override
    public void close() throws IOException {
        try (in) {
            out.close();
        }
    }
}
