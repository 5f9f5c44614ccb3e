package dev.silt.service.status;

import dev.silt.core.error.UserError;
import dev.silt.spec.model.Origin;
import dev.silt.spec.model.Pipeline;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Each table's notice, in a file under the state folder. A run signs its notices with a number, and locks that byte of
 * a shared file, so that a reader can tell whether it is still alive.
 */
public final class NoticeBoard {
    private static final Logger LOG = LoggerFactory.getLogger(NoticeBoard.class);

    private final Path folder;
    private final Path lockFile;

    public NoticeBoard(Pipeline pipeline) {
        // Pipelines and profiles may share a state folder while their tables differ.
        UUID storage = UUID.nameUUIDFromBytes(pipeline.storage().toString().getBytes(StandardCharsets.UTF_8));
        folder = pipeline.stateDir().resolve("status").resolve(storage.toString());
        lockFile = folder.resolve("runs.lock");
    }

    /** Whether this is no table's name, but stands for one that was refused its name, or for a whole source. */
    public static boolean isLabel(String name) {
        return !name.matches("\\w+");
    }

    public Optional<Notice> read(String table) {
        return load(fileOf(table)).map(this::noticeIn);
    }

    /** By the names of their tables. */
    public Map<String, Notice> readAll() {
        Map<String, Notice> notices = new TreeMap<>();
        // Drafts and the lock have a dot in their names.
        try (Stream<Path> files =
                Files.list(folder).filter(file -> !file.getFileName().toString().contains("."))) {
            files.forEach(file -> load(file)
                    .ifPresent(fields -> notices.put(
                            fields.getProperty("table", file.getFileName().toString()), noticeIn(fields))));
        } catch (NoSuchFileException noRunYet) {
            return Map.of();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return notices;
    }

    private Notice noticeIn(Properties fields) {
        Notice notice = Notice.of(fields);
        return notice.state().isActive() && !isAlive(author(fields)) ? notice.interrupted() : notice;
    }

    private Path fileOf(String table) {
        return folder.resolve(
                isLabel(table)
                        ? UUID.nameUUIDFromBytes(table.getBytes(StandardCharsets.UTF_8))
                                .toString()
                        : table);
    }

    public Author join() {
        try {
            return new Author();
        } catch (IOException failure) {
            throw new UserError(
                    "The state folder cannot be used: " + failure,
                    "Make it writable, or set state_dir to another one.",
                    failure);
        }
    }

    private Optional<Properties> load(Path file) {
        try (Reader text = Files.newBufferedReader(file)) {
            Properties fields = new Properties();
            fields.load(text);
            // A power cut can leave the file empty.
            return Optional.of(fields).filter(read -> read.containsKey("run") && read.containsKey("state"));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static long author(Properties fields) {
        return Long.parseLong(fields.getProperty("run"));
    }

    private boolean isAlive(long run) {
        try (FileChannel probe = FileChannel.open(lockFile, StandardOpenOption.READ)) {
            return probe.tryLock(run, 1, true) == null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    /** One run's right to post. */
    public final class Author implements AutoCloseable {
        private final long run = ThreadLocalRandom.current().nextLong(Integer.MAX_VALUE);
        private final Map<String, Notice> posted = new HashMap<>();
        private FileChannel lock = sign();

        private Author() throws IOException {}

        private FileChannel sign() throws IOException {
            Files.createDirectories(folder);
            FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            channel.lock(run, 1, false);
            return channel;
        }

        /** The state folder may be deleted at any time. */
        public synchronized void restoreIfDeleted() {
            if (Files.exists(lockFile)) {
                return;
            }
            try {
                lock.close();
                lock = sign();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
            Map.copyOf(posted).forEach(this::post);
        }

        /** A table that another live run is writing stays that run's, until this one has opened it. */
        public synchronized void post(String table, Notice notice) {
            posted.put(table, notice);
            try {
                boolean foreign = load(fileOf(table))
                        .filter(fields -> author(fields) != run
                                && TableState.valueOf(fields.getProperty("state"))
                                        .isActive())
                        .filter(fields -> isAlive(author(fields)))
                        .isPresent();
                if (!foreign || notice.state() == TableState.RUNNING) {
                    write(table, notice);
                }
            } catch (IOException | UncheckedIOException failure) {
                LOG.warn("The status of {} cannot be recorded: {}", table, failure.toString());
            }
        }

        /** Clears the board of what earlier runs said of tables that may be gone. */
        public void withdrawOld(BiPredicate<String, @Nullable Origin> chosen) {
            readAll().forEach((table, notice) -> {
                if (!notice.state().isActive() && chosen.test(table, notice.origin())) {
                    withdraw(table);
                }
            });
        }

        public synchronized void withdraw(String table) {
            posted.remove(table);
            try {
                Files.deleteIfExists(fileOf(table));
            } catch (IOException failure) {
                LOG.warn("The status of {} cannot be removed: {}", table, failure.toString());
            }
        }

        private void write(String table, Notice notice) throws IOException {
            Properties fields = notice.toFields();
            fields.setProperty("run", Long.toString(run));
            fields.setProperty("table", table);
            Path draft = Files.createDirectories(folder).resolve(fileOf(table).getFileName() + "." + run);
            try (Writer text = Files.newBufferedWriter(draft)) {
                fields.store(text, null);
            }
            Files.move(draft, fileOf(table), StandardCopyOption.ATOMIC_MOVE);
        }

        @Override
        public synchronized void close() {
            try {
                lock.close();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
