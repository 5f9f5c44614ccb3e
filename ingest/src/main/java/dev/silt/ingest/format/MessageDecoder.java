package dev.silt.ingest.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.core.change.UndecodableRow;
import dev.silt.ingest.dialect.Dialect;
import dev.silt.ingest.framing.Framing;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.JsonInput;
import dev.silt.ingest.value.RowReader;
import dev.silt.ingest.value.RowValues;
import dev.silt.spec.model.KafkaSource;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes one message at a time. Each family of formats adds how its messages are laid out. */
abstract class MessageDecoder {
    final KafkaSource source;
    final Framing framing;
    final Layouts layouts;

    /** A truncate has no key, so it borrows that of the last row. */
    List<String> lastKeyNames = List.of();

    private final Map<String, TableName> tablesOfTopics = new HashMap<>();
    private boolean sawRow;

    MessageDecoder(KafkaSource source, Framing framing) {
        this.source = source;
        this.framing = framing;
        this.layouts = new Layouts(source);
    }

    /** @param definedKeys takes and gives the keys of tables whose rows do not name them */
    static MessageDecoder of(KafkaSource source, Framing framing, Map<TableName, List<String>> definedKeys) {
        Dialect dialect = Dialect.of(source.format());
        if (dialect != null) {
            return new DialectDecoder(source, framing, dialect, definedKeys);
        }
        return source.format().carriesChanges()
                ? new DebeziumDecoder(source, framing)
                : new PlainDecoder(source, framing);
    }

    abstract Decoded read(SourceRecord record) throws IOException;

    /** Reads no row, and leaves the reading of another message undisturbed. */
    abstract Subject peek(SourceRecord record) throws IOException;

    /** The key's columns, of a message that changes rows. */
    abstract List<String> keyNames(SourceRecord record) throws IOException;

    /** Whether a message with a value has been decoded into a row, which tombstones and truncates can go by. */
    final boolean sawRow() {
        return sawRow;
    }

    final void assumeKey(List<String> names) {
        if (!sawRow) {
            lastKeyNames = names;
        }
    }

    final Decoded decode(SourceRecord record) {
        try {
            return read(record);
        } catch (BadMessage | IOException refusal) {
            return new Decoded.Rejected(subjectOf(record).changed(), new BadRecord(record, reasonOf(refusal)));
        }
    }

    final Subject subjectOf(SourceRecord record) {
        try {
            return peek(record);
        } catch (BadMessage | IOException refusal) {
            return new Subject(Subject.Kind.UNREADABLE, null, reasonOf(refusal));
        }
    }

    final void noteRow(SourceRecord record, @Nullable TableName table, List<String> keyNames) {
        sawRow = true;
        lastKeyNames = keyNames;
        if (table != null) {
            tablesOfTopics.putIfAbsent(record.topic(), table);
        }
    }

    final <T> Layouts.Fitted<T> fit(SourceRecord record, @Nullable JsonNode rowSchema, Layouts.Reading<T> reading)
            throws IOException {
        return layouts.fit(rowSchema, reading, () -> !isOfSecondTable(record));
    }

    /** Decoded only on request, since few flows need it and it would double the work. */
    final Supplier<Change> oldRow(SourceRecord record, @Nullable JsonNode rowSchema, Image before) {
        List<String> keyNames = lastKeyNames;
        return () -> {
            try {
                Document old = before.get();
                Layouts.Fitted<RowValues> fitted = fit(record, rowSchema, rows -> valuesOf(old, rows));
                RowShape shape = fitted.layout().shapeWith(keyNames);
                return new Change(shape, fitted.required().row(), Operation.DELETE, false, null, 0, null, null, record);
            } catch (BadMessage | IOException refusal) {
                throw new UndecodableRow("in before, " + reasonOf(refusal));
            }
        };
    }

    static RowValues valuesOf(Document row, RowReader rows) throws IOException {
        RowValues values = rows.newRow();
        rows.read(row, values);
        return values;
    }

    static String reasonOf(Exception refusal) {
        return (refusal instanceof IOException malformed ? JsonInput.explain(malformed) : (BadMessage) refusal)
                .reason();
    }

    /** Such a message stops the flow, and must not add its columns to the first table before it does. */
    private boolean isOfSecondTable(SourceRecord record) {
        TableName first = Router.chooses(source) ? null : tablesOfTopics.get(record.topic());
        TableName table = first == null ? null : subjectOf(record).changed();
        return table != null && !table.equals(first);
    }

    /** An old row that is put together only when it is needed. */
    @FunctionalInterface
    interface Image {
        Document get() throws IOException;
    }
}
