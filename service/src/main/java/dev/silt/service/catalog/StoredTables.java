package dev.silt.service.catalog;

import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The Delta tables in a pipeline's storage. */
public record StoredTables(Path storage) {

    public List<String> names() {
        if (!Files.isDirectory(storage)) {
            return List.of();
        }
        try (Stream<Path> folders = Files.list(storage)) {
            return folders.map(folder -> folder.getFileName().toString())
                    .filter(name -> name.matches("\\w+") && has(name))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public boolean has(String name) {
        return Files.isDirectory(storage.resolve(name).resolve("_delta_log"));
    }

    Optional<Snapshot> latest(String name) {
        return DeltaLog.latest(TableFolder.local(storage.resolve(name)));
    }
}
