package dev.silt.table.storage;

import io.delta.storage.HadoopFileSystemLogStore;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.util.Iterator;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Gives Spark and Kernel the put-if-absent of {@link TableFolder} for {@code file:} paths. Delta's default looks for
 * the file and then renames over it, under a lock that holds only within one JVM, so it can overwrite a commit.
 */
public final class LocalLogStore extends HadoopFileSystemLogStore {
    public LocalLogStore(Configuration configuration) {
        super(configuration);
    }

    /** The Spark properties that select this store. */
    public static Map<String, String> sparkProperties() {
        return Map.of("spark.delta.logStore.file.impl", LocalLogStore.class.getName());
    }

    @Override
    public void write(Path path, Iterator<String> actions, Boolean overwrite, Configuration configuration)
            throws IOException {
        StringBuilder lines = new StringBuilder();
        actions.forEachRemaining(action -> lines.append(action).append('\n'));
        byte[] content = lines.toString().getBytes(StandardCharsets.UTF_8);
        TableFolder folder =
                TableFolder.local(java.nio.file.Path.of(path.getParent().toUri().getPath()));
        if (overwrite) {
            folder.put(path.getName(), content);
        } else if (!folder.putIfAbsent(path.getName(), content)) {
            throw new FileAlreadyExistsException(path.toString());
        }
    }

    @Override
    public Boolean isPartialWriteVisible(Path path, Configuration configuration) {
        // Spark writes checkpoints past the store, and stages them only when this is true.
        return true;
    }
}
