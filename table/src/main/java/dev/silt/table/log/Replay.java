package dev.silt.table.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.error.UserError;
import dev.silt.table.parquet.RowFileReader;
import dev.silt.table.storage.TableFolder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Folds actions into a snapshot, by the protocol's rules of reconciliation. */
final class Replay implements Consumer<JsonNode> {
    static final Set<String> KINDS = Set.of("add", "domainMetadata", "metaData", "protocol");

    private final TableFolder folder;
    private final Map<String, DataFile> files = new LinkedHashMap<>();
    private final Map<String, String> domains = new HashMap<>();
    private Protocol protocol = Protocol.NONE;
    private @Nullable TableMetadata metadata;
    private @Nullable JsonNode newerMetadata;

    Replay(TableFolder folder, @Nullable Snapshot start) {
        this.folder = folder;
        if (start != null) {
            files.putAll(start.files());
            domains.putAll(start.domains());
            protocol = start.protocol();
            metadata = start.metadata();
        }
    }

    /** Actions of one version may come in any order: a remove takes only the file with its own vector. */
    @Override
    public void accept(JsonNode action) {
        action.forEachEntry((kind, body) -> {
            if (body.isObject()) {
                apply(kind, body);
            }
        });
    }

    Snapshot finish(LogEntry last) {
        if (newerMetadata != null) {
            metadata = TableMetadata.of(newerMetadata);
        }
        if (metadata == null || protocol.equals(Protocol.NONE)) {
            throw new UserError(
                    "The log of " + folder.resolve("") + " has no metadata or no protocol",
                    "Restore it from a backup.");
        }
        files.replaceAll((path, file) -> file.records() == FileActions.UNCOUNTED ? counted(file) : file);
        return new Snapshot(last, protocol, metadata, files, domains);
    }

    private void apply(String kind, JsonNode body) {
        switch (kind) {
            case "add" -> {
                DataFile file = FileActions.file(folder, body);
                files.put(file.path(), file);
            }
            case "remove" ->
                files.computeIfPresent(
                        FileUris.decode(folder, body.path("path").asText()),
                        (path, file) -> Objects.equals(file.deletionVector(), FileActions.vector(body)) ? null : file);
            case "domainMetadata" -> {
                if (body.path("removed").asBoolean()) {
                    domains.remove(body.path("domain").asText());
                } else {
                    domains.put(
                            body.path("domain").asText(),
                            body.path("configuration").asText());
                }
            }
            case "metaData" -> newerMetadata = body;
            case "protocol" -> protocol = new Protocol(body);
            default -> {
                // The other actions say nothing about the rows of the table.
            }
        }
    }

    private DataFile counted(DataFile file) {
        return new DataFile(
                file.path(),
                file.partitionValues(),
                file.size(),
                file.modificationTime(),
                RowFileReader.rowCount(folder.resolve(file.path())),
                file.stats(),
                file.deletionVector(),
                file.uri(),
                file.tags());
    }
}
