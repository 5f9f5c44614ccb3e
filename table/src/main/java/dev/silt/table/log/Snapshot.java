package dev.silt.table.log;

import dev.silt.core.json.VersionedJson;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table at one version. Immutable. It holds no tombstones, so its size follows the live files alone. */
public final class Snapshot {
    private final long version;
    private final long timestamp;
    private final TableFolder.FileStatus commitStatus;
    private final Protocol protocol;
    private final TableMetadata metadata;
    private final Map<String, DataFile> files;
    private final Map<String, String> domains;

    Snapshot(
            LogEntry commit,
            Protocol protocol,
            TableMetadata metadata,
            Map<String, DataFile> files,
            Map<String, String> domains) {
        this.version = commit.version();
        this.timestamp = commit.timestamp();
        this.commitStatus = commit.status();
        this.protocol = protocol;
        this.metadata = metadata;
        this.files = Collections.unmodifiableMap(files);
        this.domains = Collections.unmodifiableMap(domains);
    }

    public long version() {
        return version;
    }

    /** When this version was committed, in milliseconds since the epoch. */
    public long timestamp() {
        return timestamp;
    }

    public String tableId() {
        return metadata.json().path("id").asText();
    }

    /** The columns, all nullable and without their metadata. */
    public StructType schema() {
        return metadata.schema();
    }

    public List<String> partitionColumns() {
        return metadata.partitionColumns();
    }

    public Map<String, String> properties() {
        return metadata.properties();
    }

    public @Nullable String description() {
        return Json.text(metadata.json(), "description");
    }

    public boolean changeFeed() {
        return metadata.isOn(TableProperties.CHANGE_FEED);
    }

    public boolean mapsColumns() {
        return "name".equalsIgnoreCase(properties().get(ColumnMapping.MODE));
    }

    /** The live files by path. */
    public Map<String, DataFile> files() {
        return files;
    }

    /** The configuration of a metadata domain. */
    public Optional<String> domain(String name) {
        return Optional.ofNullable(domains.get(name));
    }

    /** The record that Silt keeps in one of its own domains. */
    public <T> Optional<T> domain(String name, Class<T> type) {
        return domain(name).map(text -> VersionedJson.parse(text, "The table's " + name, type));
    }

    /** How many times a writer has claimed the table. */
    public long epoch() {
        return Owner.of(this, Share.WHOLE).epoch();
    }

    /**
     * Whether the commit file that this was read from is still there. Clean-up deletes oldest first, so while it is, a
     * free next version is the end of the log and not a hole in it.
     */
    public boolean isInLog(TableFolder folder) throws IOException {
        return folder.fileStatus(LogFiles.commitPath(version)).equals(Optional.of(commitStatus));
    }

    Map<String, String> domains() {
        return domains;
    }

    Protocol protocol() {
        return protocol;
    }

    TableMetadata metadata() {
        return metadata;
    }
}
