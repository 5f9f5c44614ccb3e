package dev.silt.table.log;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.table.parquet.RowFileReader;
import dev.silt.table.parquet.RowFileWriter;
import dev.silt.table.storage.TableFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Writes classic checkpoints, and reads those of every kind: classic, multi-part, and V2 with its sidecars. */
public final class Checkpoints {
    private static final String POINTER = LogFiles.FOLDER + "/_last_checkpoint";
    private static final String SIDECARS = LogFiles.FOLDER + "/_sidecars/";

    private Checkpoints() {}

    /** Publishes a checkpoint of the snapshot in one step, unless there is one. */
    public static void write(TableFolder folder, Snapshot snapshot, RetainedActions retained) throws IOException {
        var bytes = new ByteArrayOutputStream();
        long size;
        try (RowFileWriter writer = new RowFileWriter(bytes, CheckpointRows.WRITTEN)) {
            Consumer<JsonNode> rows = action -> writer.write(CheckpointRows.toRow(action));
            rows.accept(Json.action("protocol", snapshot.protocol().json()));
            rows.accept(Json.action("metaData", snapshot.metadata().json()));
            snapshot.domains().forEach((name, json) -> rows.accept(Commit.domainAction(name, json)));
            snapshot.files().values().forEach(file -> rows.accept(FileActions.add(file, false)));
            retained.forEach(rows);
            size = writer.rows();
            writer.finish();
        }
        // The folder may hold another table by now.
        if (snapshot.isInLog(folder)
                && folder.putIfAbsent(LogFiles.path(snapshot.version(), "checkpoint.parquet"), bytes.toByteArray())
                && pointedVersion(folder) < snapshot.version()) {
            JsonNode pointer = Json.object()
                    .put("version", snapshot.version())
                    .put("size", size)
                    .put("sizeInBytes", bytes.size())
                    .put("numOfAddFiles", snapshot.files().size());
            folder.put(POINTER, LogEntry.print(List.of(pointer)));
        }
    }

    /** Makes a checkpoint fit to be the start of the log: it can be read, and no pointer leads before it. */
    public static void prepareAsStart(TableFolder folder, LogFiles log, long version) throws IOException {
        Set<String> found = new HashSet<>();
        read(
                folder,
                requireNonNull(log.checkpoints().get(version)),
                CheckpointRows.KINDS,
                action -> action.fieldNames().forEachRemaining(found::add));
        if (!found.containsAll(List.of("protocol", "metaData"))) {
            throw new IOException("Checkpoint " + version + " of " + folder.resolve("") + " is incomplete");
        }
        if (pointedVersion(folder) < version) {
            folder.delete(POINTER);
        }
    }

    static void read(TableFolder folder, List<String> paths, Set<String> kinds, Consumer<JsonNode> actions)
            throws IOException {
        List<String> sidecars = new ArrayList<>();
        Consumer<JsonNode> router = action -> {
            if (action.hasNonNull("sidecar")) {
                String sidecar = FileUris.decode(
                        folder, action.path("sidecar").path("path").asText());
                sidecars.add(sidecar.contains("/") ? sidecar : SIDECARS + sidecar);
            } else {
                actions.accept(action);
            }
        };
        for (String path : paths) {
            if (path.endsWith(".json")) {
                LogEntry.parse(folder.read(path).orElseThrow(() -> new NoSuchFileException(path)))
                        .forEach(router);
            } else {
                readParquet(folder, path, kinds, router);
            }
        }
        sidecars.forEach(sidecar -> readParquet(folder, sidecar, kinds, actions));
    }

    private static void readParquet(TableFolder folder, String path, Set<String> kinds, Consumer<JsonNode> actions) {
        StructType schema = CheckpointRows.schemaToRead(kinds);
        try (RowFileReader reader = RowFileReader.open(folder.resolve(path), schema)) {
            for (InternalRow row = reader.next(); row != null; row = reader.next()) {
                actions.accept(CheckpointRows.toJson(row, schema));
            }
        }
    }

    private static long pointedVersion(TableFolder folder) throws IOException {
        byte[] pointer = folder.read(POINTER).orElse(new byte[0]);
        try {
            return Json.MAPPER.readTree(pointer).path("version").asLong(-1);
        } catch (IOException torn) {
            // Other writers do not replace it atomically.
            return -1;
        }
    }
}
