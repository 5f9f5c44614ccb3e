package dev.silt.ingest.framing;

import static java.util.Objects.requireNonNull;

import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.json.Document;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.SchemaStore;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a message's bytes into JSON documents, with the Connect schema if there is one. One thread uses it. */
public interface Framing {

    static Framing of(KafkaSource source) {
        return source.format().needsRegistry()
                ? new RegistryFraming(source.format(), (SchemaStore.Registry) requireNonNull(source.schemaStore()))
                : new JsonFraming();
    }

    /** Null for a message without a value. Throws {@link BadMessage} or {@link SchemaUnavailable}. */
    @Nullable
    Document value(SourceRecord record) throws IOException;

    /** Null unless the key is an object with fields; {@link #keyNames} then gives them. */
    @Nullable
    Document key(SourceRecord record);

    /** One instance for as long as they stay the same. */
    List<String> keyNames();
}
