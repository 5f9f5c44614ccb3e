package dev.silt.table.index;

import dev.silt.core.error.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.PerfLevel;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sorted map of bytes on local disk, for one thread. It has no write-ahead log: a crash takes it back to the state after
 * some earlier {@link IndexUpdate}, from which the table's log brings it forward.
 */
public final class KeyIndex implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KeyIndex.class);

    private final Path folder;
    private final Options options;
    private RocksDB database;
    private boolean failed;

    KeyIndex(Path folder, Options options) {
        this.folder = folder;
        this.options = options;
        try {
            database = openOrReplace();
        } catch (IOException | RocksDBException failure) {
            throw new IndexFailure(folder, failure);
        }
    }

    private RocksDB openOrReplace() throws IOException, RocksDBException {
        try {
            return openDatabase();
        } catch (RocksDBException unusable) {
            Status status = unusable.getStatus();
            if (status != null
                    && status.getCode() == Status.Code.IOError
                    && status.getState().contains("LOCK")) {
                throw new UserError(
                        "Another Silt process is using the index in " + folder,
                        "Stop that process, or give this one its own state_dir.");
            }
            LOG.warn("The key index in {} is damaged and will be rebuilt: {}", folder, unusable.getMessage());
            FileUtils.deleteDirectory(folder.toFile());
            return openDatabase();
        }
    }

    private RocksDB openDatabase() throws IOException, RocksDBException {
        Files.createDirectories(staging());
        RocksDB opened = RocksDB.open(options, folder.toString());
        FileUtils.cleanDirectory(staging().toFile());
        return opened;
    }

    public byte @Nullable [] get(byte[] key) {
        try {
            return database.get(key);
        } catch (RocksDBException failure) {
            throw failure(failure);
        }
    }

    /** Looks up many keys, fastest when they are sorted. */
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        try {
            // The level belongs to the thread, and by default every lookup feeds counters that nobody reads.
            database.setPerfLevel(PerfLevel.DISABLE);
            return keys.isEmpty() ? List.of() : database.multiGetAsList(keys);
        } catch (RocksDBException failure) {
            throw failure(failure);
        }
    }

    /** A cursor over the entries as they are now. */
    public IndexCursor cursor() {
        return new IndexCursor(this, database.newIterator());
    }

    public IndexUpdate update() {
        return new IndexUpdate(this, database, options);
    }

    /** Makes every update so far survive a crash. */
    public void flush() {
        try (FlushOptions waiting = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            database.flush(waiting);
        } catch (RocksDBException failure) {
            throw failure(failure);
        }
    }

    public void clear() {
        try (IndexCursor entries = cursor()) {
            if (entries.first(new byte[0]) == null) {
                return;
            }
        }
        try {
            database.close();
            FileUtils.deleteDirectory(folder.toFile());
            database = openDatabase();
        } catch (IOException | RocksDBException failure) {
            throw failure(failure);
        }
    }

    Path staging() {
        return folder.resolve("staging");
    }

    IndexFailure failure(Exception cause) {
        failed = true;
        return new IndexFailure(folder, cause);
    }

    /** An index that has failed is doubtful, and is thrown away. */
    @Override
    public void close() {
        database.close();
        if (failed) {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
