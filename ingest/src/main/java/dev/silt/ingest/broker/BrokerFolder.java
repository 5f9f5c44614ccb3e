package dev.silt.ingest.broker;

import dev.silt.core.error.UserError;
import dev.silt.core.storage.WholeFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One broker's claim on its data folder. The owner locks one byte of the lock file, and a second one once it serves;
 * others probe only the second, so that a probe never makes a start fail.
 */
final class BrokerFolder implements AutoCloseable {
    static final String LOGS = "logs";

    private static final String LOCK_FILE = "broker.lock";
    private static final String PORT_FILE = "broker.port";
    private static final long OWNED_BYTE = 0;
    private static final long SERVING_BYTE = 1;

    /** Closing any channel on a file drops all of the process's locks on it, so claimed files are never reopened. */
    private static final Map<Path, BrokerFolder> CLAIMED = new HashMap<>();

    private final Path path;
    private final FileChannel lock;
    private volatile boolean serving;

    private BrokerFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static BrokerFolder claim(Path dataDir) {
        synchronized (CLAIMED) {
            try {
                Path path = Files.createDirectories(dataDir).toRealPath();
                if (!CLAIMED.containsKey(path)) {
                    FileChannel lock = FileChannel.open(
                            path.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    if (lock.tryLock(OWNED_BYTE, 1, false) != null) {
                        BrokerFolder folder = new BrokerFolder(path, lock);
                        CLAIMED.put(path, folder);
                        return folder;
                    }
                    lock.close();
                }
            } catch (IOException failure) {
                throw unusable(dataDir, failure);
            }
        }
        throw new UserError(
                "Another embedded broker is using " + dataDir,
                "Stop the Silt process that runs it, or set kafka.data_dir to another folder.");
    }

    static Optional<Integer> announcedPort(Path dataDir) {
        if (!Files.exists(dataDir.resolve(LOCK_FILE))) {
            return Optional.empty();
        }
        synchronized (CLAIMED) {
            try {
                BrokerFolder own = CLAIMED.get(dataDir.toRealPath());
                boolean served = own == null ? isServedByAnotherProcess(dataDir) : own.serving;
                return served ? readPort(dataDir) : Optional.empty();
            } catch (IOException failure) {
                throw unusable(dataDir, failure);
            }
        }
    }

    Path logs() {
        return path.resolve(LOGS);
    }

    Optional<Integer> lastPort() throws IOException {
        return readPort(path);
    }

    void announce(int port) throws IOException {
        WholeFile.write(path.resolve(PORT_FILE), port + "\n");
        lock.lock(SERVING_BYTE, 1, false);
        serving = true;
    }

    @Override
    public void close() {
        synchronized (CLAIMED) {
            CLAIMED.remove(path, this);
            try {
                lock.close();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    private static boolean isServedByAnotherProcess(Path dataDir) throws IOException {
        try (FileChannel probe = FileChannel.open(dataDir.resolve(LOCK_FILE), StandardOpenOption.READ)) {
            return probe.tryLock(SERVING_BYTE, 1, true) == null;
        }
    }

    /** A power cut can leave the file empty. */
    private static Optional<Integer> readPort(Path dataDir) throws IOException {
        Path file = dataDir.resolve(PORT_FILE);
        String text = Files.exists(file) ? Files.readString(file).strip() : "";
        return text.matches("\\d{1,5}") ? Optional.of(Integer.parseInt(text)) : Optional.empty();
    }

    private static UserError unusable(Path dataDir, IOException failure) {
        return new UserError(
                "The embedded broker cannot use " + dataDir + ": " + failure,
                "Make the folder writable, or set kafka.data_dir to another one.",
                failure);
    }
}
