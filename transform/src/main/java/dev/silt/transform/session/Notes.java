package dev.silt.transform.session;

import dev.silt.core.json.VersionedJson;
import dev.silt.core.storage.StoragePath;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Small records in a flow's folder, beside its table's log. */
public final class Notes {
    private Notes() {}

    public static <T> Optional<T> read(StoragePath folder, String file, Class<T> type) {
        return read(folder, file, "The flow's " + file, type);
    }

    /** The subject says what the file is, for the start of a message. */
    public static <T> Optional<T> read(StoragePath folder, String file, String subject, Class<T> type) {
        try {
            return TableFolder.at(folder)
                    .read(file)
                    .map(json -> VersionedJson.parse(new String(json, StandardCharsets.UTF_8), subject, type));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static boolean exists(StoragePath folder, String file) {
        try {
            return TableFolder.at(folder).exists(file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static void write(StoragePath folder, String file, Object note) {
        try {
            TableFolder.at(folder).put(file, VersionedJson.print(note).getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static void delete(StoragePath folder, String file) {
        try {
            TableFolder.at(folder).delete(file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
