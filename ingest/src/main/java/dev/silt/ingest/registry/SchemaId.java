package dev.silt.ingest.registry;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a message names its schema by: a number or, if there is one, a GUID. */
public record SchemaId(int number, @Nullable UUID guid) {
    String path() {
        return guid == null ? "/schemas/ids/" + number : "/schemas/guids/" + guid;
    }

    @Override
    public String toString() {
        return "schema " + (guid == null ? number : guid);
    }
}
