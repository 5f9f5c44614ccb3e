package dev.silt.service.status;

import dev.silt.apply.control.ControlFiles;
import dev.silt.core.json.VersionedJson;
import dev.silt.spec.model.Pipeline;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** What a pipeline remembers beside its tables. It is under storage, since the state folder may be deleted. */
public final class PipelineRecords {
    private final TableFolder folder;

    public PipelineRecords(Pipeline pipeline) {
        this.folder = TableFolder.at(pipeline.storage().resolve("_silt").resolve(pipeline.name()));
    }

    /** A folder of records. */
    public ControlFiles in(String name) {
        return new ControlFiles(folder, name);
    }

    public <T> Optional<T> read(String file, Class<T> type) {
        try {
            return folder.read(file)
                    .map(json -> VersionedJson.parse(
                            new String(json, StandardCharsets.UTF_8),
                            folder.resolve(file).toString(),
                            type));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public void store(String file, Object record) {
        try {
            folder.put(file, VersionedJson.print(record).getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
