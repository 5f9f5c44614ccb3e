package dev.silt.table.index;

import dev.silt.core.memory.ByteArena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.EnvOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Changes that an index takes all at once. Many go to sorted files, which bounds memory and spares them the way through
 * the write buffer.
 */
public final class IndexUpdate implements AutoCloseable {
    private static final int CHANGES_WORTH_A_FILE = 20_000;
    private static final byte[] DELETED = {};

    private final KeyIndex index;
    private final RocksDB database;
    private final Options options;
    private final EnvOptions environment = new EnvOptions();
    private final List<Path> files = new ArrayList<>();
    /** Keys and values in turn, by the first byte of the key. */
    private final @Nullable ByteArena[] held = new ByteArena[256];

    private int heldChanges;
    private long heldBytes;
    private @Nullable SstFileWriter writer;
    private byte[] lastKey = {};

    /** A null value deletes the key. No value is empty. */
    @SuppressWarnings("ArrayRecordComponent") // Passed on to the store, and never compared.
    public record Change(byte[] key, byte @Nullable [] value) {
        public int compareKeys(Change other) {
            return Arrays.compareUnsigned(key, other.key);
        }
    }

    private interface Target {
        void accept(byte[] key, byte[] value) throws RocksDBException;
    }

    IndexUpdate(KeyIndex index, RocksDB database, Options options) {
        this.index = index;
        this.database = database;
        this.options = options;
    }

    /** Of two changes to one key the later wins. Keys with the same first byte should rise: each fall costs a file. */
    public void add(Change change) {
        ByteArena space = held[change.key[0] & 0xFF];
        if (space == null) {
            space = new ByteArena();
            held[change.key[0] & 0xFF] = space;
        }
        byte[] value = change.value == null ? DELETED : change.value;
        space.add(change.key);
        space.add(value);
        heldChanges++;
        heldBytes += change.key.length + value.length + 24L;
    }

    public void addAll(List<Change> changes) {
        changes.stream().sorted(Change::compareKeys).forEach(this::add);
    }

    public long heldBytes() {
        return heldBytes;
    }

    /** Moves the changes so far out of memory, unless they are few and small. */
    public void spill() {
        if (heldChanges >= CHANGES_WORTH_A_FILE || heldBytes > options.writeBufferSize() / 2) {
            drain(this::append);
        }
    }

    public void apply() {
        spill();
        try {
            if (files.isEmpty()) {
                write();
                return;
            }
            drain(this::append);
            finishFile();
            try (IngestExternalFileOptions ingest = new IngestExternalFileOptions().setMoveFiles(true)) {
                database.ingestExternalFile(files.stream().map(Path::toString).toList(), ingest);
            }
        } catch (RocksDBException failure) {
            throw index.failure(failure);
        }
    }

    private void write() throws RocksDBException {
        try (WriteBatch batch = new WriteBatch();
                WriteOptions unlogged = new WriteOptions().setDisableWAL(true)) {
            drain((key, value) -> {
                if (value.length == 0) {
                    batch.delete(key);
                } else {
                    batch.put(key, value);
                }
            });
            database.write(unlogged, batch);
        }
    }

    private void drain(Target target) {
        try {
            for (ByteArena space : held) {
                for (int i = 0; space != null && i < space.size(); i += 2) {
                    target.accept(space.copy(i), space.copy(i + 1));
                }
            }
        } catch (RocksDBException failure) {
            throw index.failure(failure);
        }
        Arrays.fill(held, null);
        heldChanges = 0;
        heldBytes = 0;
    }

    private void append(byte[] key, byte[] value) throws RocksDBException {
        SstFileWriter file = writer;
        if (file == null || Arrays.compareUnsigned(key, lastKey) <= 0) {
            finishFile();
            file = new SstFileWriter(environment, options);
            writer = file;
            files.add(index.staging().resolve(UUID.randomUUID() + ".sst"));
            file.open(files.get(files.size() - 1).toString());
        }
        if (value.length == 0) {
            file.delete(key);
        } else {
            file.put(key, value);
        }
        lastKey = key;
    }

    private void finishFile() throws RocksDBException {
        if (writer != null) {
            writer.finish();
            writer.close();
            writer = null;
        }
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close();
        }
        environment.close();
        files.forEach(file -> FileUtils.deleteQuietly(file.toFile()));
    }
}
