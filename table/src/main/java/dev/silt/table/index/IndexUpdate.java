package dev.silt.table.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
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
 * Changes that an index takes all at once. Many go to sorted files as they come, which bounds memory and spares them the
 * way through the write buffer.
 */
public final class IndexUpdate implements AutoCloseable {
    private static final int CHANGES_WORTH_A_FILE = 20_000;

    private final KeyIndex index;
    private final RocksDB database;
    private final Options options;
    private final EnvOptions environment = new EnvOptions();
    private final List<String> files = new ArrayList<>();
    private List<Change> few = new ArrayList<>();
    private @Nullable SstFileWriter writer;
    private byte[] lastKey = {};

    /** A null value deletes the key. */
    @SuppressWarnings("ArrayRecordComponent") // Passed on to the store, and never compared.
    public record Change(byte[] key, byte @Nullable [] value) {}

    IndexUpdate(KeyIndex index, RocksDB database, Options options) {
        this.index = index;
        this.database = database;
        this.options = options;
    }

    /** Of two changes to one key, the later wins. Cheapest when the keys with the same first byte come sorted. */
    public void add(List<Change> changes) {
        few.addAll(changes);
        if (few.size() >= CHANGES_WORTH_A_FILE) {
            try {
                spill();
            } catch (RocksDBException failure) {
                throw index.failure(failure);
            }
        }
    }

    public void apply() {
        try {
            if (files.isEmpty()) {
                write();
                return;
            }
            spill();
            finishFile();
            try (IngestExternalFileOptions ingest = new IngestExternalFileOptions().setMoveFiles(true)) {
                database.ingestExternalFile(files, ingest);
            }
        } catch (RocksDBException failure) {
            throw index.failure(failure);
        }
    }

    private void write() throws RocksDBException {
        try (WriteBatch batch = new WriteBatch();
                WriteOptions unlogged = new WriteOptions().setDisableWAL(true)) {
            for (Change change : few) {
                if (change.value == null) {
                    batch.delete(change.key);
                } else {
                    batch.put(change.key, change.value);
                }
            }
            database.write(unlogged, batch);
        }
    }

    private void spill() throws RocksDBException {
        List<Change> sorted = sorted(few);
        few = new ArrayList<>();
        for (int i = 0; i < sorted.size(); i++) {
            Change change = sorted.get(i);
            if (i + 1 < sorted.size() && Arrays.equals(change.key, sorted.get(i + 1).key)) {
                continue;
            }
            SstFileWriter file = writer;
            if (file == null || Arrays.compareUnsigned(change.key, lastKey) <= 0) {
                file = startFile();
            }
            if (change.value == null) {
                file.delete(change.key);
            } else {
                file.put(change.key, change.value);
            }
            lastKey = change.key;
        }
    }

    private static List<Change> sorted(List<Change> changes) {
        Map<Integer, List<Change>> byFirstByte = new TreeMap<>();
        for (Change change : changes) {
            byFirstByte
                    .computeIfAbsent(change.key[0] & 0xFF, first -> new ArrayList<>())
                    .add(change);
        }
        List<Change> sorted = new ArrayList<>(changes.size());
        byFirstByte.values().forEach(sorted::addAll);
        sorted.sort((left, right) -> Arrays.compareUnsigned(left.key, right.key));
        return sorted;
    }

    private SstFileWriter startFile() throws RocksDBException {
        finishFile();
        SstFileWriter file = new SstFileWriter(environment, options);
        writer = file;
        files.add(index.staging().resolve(UUID.randomUUID() + ".sst").toString());
        file.open(files.get(files.size() - 1));
        return file;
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
        files.forEach(file -> org.apache.commons.io.FileUtils.deleteQuietly(new java.io.File(file)));
    }
}
