package dev.silt.ingest.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.UndecodableRow;
import dev.silt.ingest.framing.Framing;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.JsonInput;
import dev.silt.ingest.value.RowReader;
import dev.silt.ingest.value.RowValues;
import dev.silt.spec.model.Format;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes one message at a time, in either format. */
final class MessageDecoder {
    private final Format format;
    private final Layouts layouts;
    private final Framing framing;
    private final EnvelopeReader envelopes = new EnvelopeReader();

    // A truncate has no key and a tombstone no schema, so they borrow those of the last row.
    private List<String> lastKeyNames = List.of();
    private @Nullable JsonNode lastRowSchema;
    private boolean sawRow;

    MessageDecoder(Format format, Framing framing, Layouts layouts) {
        this.framing = framing;
        this.format = format;
        this.layouts = layouts;
    }

    /** Whether a message with a value has been decoded into a row, which tombstones and truncates can go by. */
    boolean sawRow() {
        return sawRow;
    }

    void assumeKey(List<String> names) {
        if (!sawRow) {
            lastKeyNames = names;
        }
    }

    Decoded decode(SourceRecord record) {
        return orRejected(record, () -> {
            Document value = framing.value(record);
            if (!format.carriesChanges()) {
                return row(record, value);
            }
            return value == null
                    ? new Decoded.Tombstone(record, orRejected(record, () -> loneTombstone(record)))
                    : change(record, value);
        });
    }

    private Decoded row(SourceRecord record, @Nullable Document value) throws IOException {
        if (value == null) {
            throw new BadMessage("the message has no value, and format json has no deletes of its own");
        }
        Layouts.Fitted fitted = layouts.fit(value.schema(), rows -> contentOf(Operation.UPSERT, value, rows));
        return event(record, fitted, framing.key(record), value.schema());
    }

    private Decoded change(SourceRecord record, Document value) throws IOException {
        JsonNode rowSchema = rowSchemaOf(value.schema());
        Document key = framing.key(record);
        Layouts.Fitted fitted;
        try {
            fitted = layouts.fit(rowSchema, rows -> readChange(value, key, rows, true));
        } catch (BadMessage misfit) {
            if (key == null || envelopes.before() == null) {
                throw misfit;
            }
            // The old row may be filler for columns outside the replica identity. A delete does not need it.
            fitted = layouts.fit(rowSchema, rows -> readChange(value, key, rows, false));
        }
        return event(record, fitted, key, rowSchema);
    }

    private @Nullable Content readChange(Document value, @Nullable Document key, RowReader rows, boolean withBefore)
            throws IOException {
        Content content = envelopes.read(value, rows);
        if (content != null && content.operation() == Operation.DELETE) {
            Document before = envelopes.before();
            if (before != null && withBefore) {
                rows.read(before, content.values());
            }
            if (key != null) {
                rows.forKeys().read(key, content.values());
            } else if (before == null) {
                throw new BadMessage("the delete has neither a JSON object as its message key nor a before");
            }
        }
        return content;
    }

    private Decoded loneTombstone(SourceRecord record) throws IOException {
        Document key = framing.key(record);
        if (key == null) {
            throw new BadMessage("the message has no value, and its key is not a JSON object that names a row");
        }
        Layouts.Fitted fitted = layouts.fit(
                sawRow ? lastRowSchema : key.schema(), rows -> contentOf(Operation.DELETE, key, rows.forKeys()));
        return new Decoded.Event(
                fitted.layout().shapeWith(framing.keyNames()), requireNonNull(fitted.content()), null, record);
    }

    private Decoded event(
            SourceRecord record, Layouts.Fitted fitted, @Nullable Document key, @Nullable JsonNode rowSchema) {
        Content content = fitted.content();
        if (content == null) {
            return new Decoded.Notice();
        }
        if (content.operation() != Operation.TRUNCATE) {
            lastKeyNames = key == null ? List.of() : framing.keyNames();
            lastRowSchema = rowSchema;
            sawRow = true;
        }
        Document before = content.operation() == Operation.UPSERT ? envelopes.before() : null;
        List<String> keyNames = lastKeyNames;
        return new Decoded.Event(
                fitted.layout().shapeWith(keyNames),
                content,
                before == null ? null : () -> oldRow(record, before, rowSchema, keyNames),
                record);
    }

    /** Decoded only on request, since few flows need it and it would double the work. */
    private Change oldRow(SourceRecord record, Document before, @Nullable JsonNode rowSchema, List<String> keyNames) {
        try {
            Layouts.Fitted fitted = layouts.fit(rowSchema, rows -> contentOf(Operation.DELETE, before, rows));
            return new Change(
                    fitted.layout().shapeWith(keyNames),
                    requireNonNull(fitted.content()).values().row(),
                    Operation.DELETE,
                    false,
                    null,
                    0,
                    null,
                    null,
                    record);
        } catch (BadMessage misfit) {
            throw new UndecodableRow("in before, " + misfit.reason());
        } catch (IOException malformed) {
            throw new UndecodableRow(
                    "in before, " + JsonInput.explain(malformed).reason());
        }
    }

    private static Content contentOf(Operation operation, Document row, RowReader rows) throws IOException {
        RowValues read = rows.newRow();
        rows.read(row, read);
        return new Content(operation, read, null, 0);
    }

    private static @Nullable JsonNode rowSchemaOf(@Nullable JsonNode envelopeSchema) {
        JsonNode row = null;
        if (envelopeSchema != null) {
            for (JsonNode field : envelopeSchema.path("fields")) {
                String name = field.path("field").asText();
                if (name.equals("after") && field.has("fields")) {
                    return field;
                }
                row = name.equals("before") && field.has("fields") ? field : row;
            }
        }
        return row;
    }

    @FunctionalInterface
    private interface Attempt {
        Decoded decode() throws IOException;
    }

    private static Decoded orRejected(SourceRecord record, Attempt attempt) {
        BadMessage bad;
        try {
            return attempt.decode();
        } catch (BadMessage refusal) {
            bad = refusal;
        } catch (IOException malformed) {
            bad = JsonInput.explain(malformed);
        }
        return new Decoded.Rejected(new BadRecord(record, bad.reason()));
    }
}
