package dev.silt.ingest.framing;

import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.MessageKeys;
import dev.silt.ingest.json.Unwrapper;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Messages that are JSON already, with or without Kafka Connect's wrapping. */
final class JsonFraming implements Framing {
    private final Unwrapper values = new Unwrapper();
    private final MessageKeys keys = new MessageKeys();

    @Override
    public @Nullable Document value(SourceRecord record) throws IOException {
        return values.unwrap(record.value());
    }

    @Override
    public @Nullable Document key(SourceRecord record) {
        return keys.objectOf(record.key());
    }

    @Override
    public List<String> keyNames() {
        return keys.names();
    }
}
