package dev.silt.table.keyed;

import dev.silt.core.json.VersionedJson;
import dev.silt.table.log.Commit;
import dev.silt.table.log.DataFile;
import dev.silt.table.log.DeletionVector;
import dev.silt.table.log.Snapshot;
import dev.silt.table.rows.RowFiles;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that hold a table's hidden rows. They work like its data files, deletion vectors included, but are named by
 * domain metadata, so no reader of the table sees them.
 */
public record Ledger(List<Part> files) {
    static final String DOMAIN = "silt.ledger";
    public static final String FOLDER = "_silt/ledger";
    static final RowFiles.Destination DESTINATION = new RowFiles.Destination(FOLDER + "/", Map.of());

    public record Part(
            String path, long size, long records, @Nullable DeletionVector deletionVector) {}

    public static boolean holds(DataFile file) {
        return file.path().startsWith(FOLDER);
    }

    static Ledger of(Collection<StoredFile> stored) {
        return among(stored.stream().map(StoredFile::file));
    }

    /** Of those that lie in its folder. */
    public static Ledger among(Stream<DataFile> files) {
        return new Ledger(files.filter(Ledger::holds)
                .map(file -> new Part(file.path(), file.size(), file.records(), file.deletionVector()))
                .sorted(Comparator.comparing(Part::path))
                .toList());
    }

    public static Ledger of(Snapshot table) {
        return table.domain(DOMAIN, Ledger.class).orElse(new Ledger(List.of()));
    }

    /** The ledger's files of a version, and then the table's. */
    public static Stream<DataFile> withDataFiles(Snapshot table) {
        return Stream.concat(of(table).dataFiles().stream(), table.files().values().stream());
    }

    public List<DataFile> dataFiles() {
        return files.stream()
                .map(part -> {
                    DataFile file = new DataFile(part.path, Map.of(), part.size, 0, part.records, null);
                    return part.deletionVector == null ? file : file.withDeletionVector(part.deletionVector);
                })
                .toList();
    }

    /** Every file that must exist, vectors included. */
    Set<String> paths() {
        Set<String> paths = new HashSet<>();
        for (Part part : files) {
            paths.add(part.path);
            if (part.deletionVector != null) {
                paths.add(part.deletionVector.relativePath());
            }
        }
        return paths;
    }

    public void recordIn(Commit commit) {
        commit.domain(DOMAIN, VersionedJson.print(this));
    }
}
