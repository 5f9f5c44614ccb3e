package dev.silt.ingest.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.ingest.dialect.Action;
import dev.silt.ingest.format.Bookkeeping.Fact;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.JsonObject;
import dev.silt.ingest.order.Positions;
import dev.silt.ingest.order.SourceBlock;
import dev.silt.ingest.order.SourcePosition;
import dev.silt.ingest.order.TableNames;
import dev.silt.ingest.value.RowValues;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises the rows that Debezium's ExtractNewRecordState has taken out of their envelopes. */
final class FlatReader {
    private static final Fact OP = Fact.of("op");
    private static final Fact DELETED = Fact.of("deleted");
    private static final Fact TABLE = Fact.ofSource("table");
    private static final Fact SCHEMA = Fact.ofSource("schema");
    private static final Fact DATABASE = Fact.ofSource("db");
    private static final Fact SNAPSHOT = Fact.ofSource("snapshot");
    private static final Fact COMMIT_MICROS = new Fact(List.of("__source_ts_us"));
    private static final Fact COMMIT_MILLIS = new Fact(List.of("__source_ts_ms"));
    private static final Fact TRANSACTION = new Fact(List.of("__transaction_id"));
    private static final Map<String, Fact> POSITION = Stream.of(
                    "connector version sequence txId lsn file pos row gtid commit_lsn scn commit_scn".split(" "))
            .collect(Collectors.toMap(name -> name, Fact::ofSource));

    /** @param action null for a message that changes no row */
    record Flat(
            JsonObject fields,
            @Nullable Action action,
            @Nullable TableName table) {}

    private final DebeziumKeys keys;
    private final SourceBlock source = new SourceBlock();
    private final Positions positions = new Positions();

    FlatReader(DebeziumKeys keys) {
        this.keys = keys;
    }

    /** Null unless something shows the message to be a row: bookkeeping, its schema's name, or its key's fields. */
    @Nullable
    Flat recognise(SourceRecord record, Document value) throws IOException {
        JsonObject fields = new JsonObject(value);
        boolean enveloped = fields.has("op")
                && (fields.object("after") != null
                        || fields.object("before") != null
                        || fields.object("source") != null);
        if (enveloped || isNotice(fields)) {
            return null;
        }
        String op = OP.in(fields, record);
        boolean marked = !op.isEmpty()
                || !TABLE.in(null, record).isEmpty()
                || fields.members().stream().anyMatch(field -> Bookkeeping.isField(field.name()));
        if (!marked && (mayHideItsOperation(fields) || !(hasValueSchema(value) || repeatsItsKey(record, fields)))) {
            return null;
        }
        Action action = op.isEmpty() ? Action.UPDATE : EnvelopeReader.actionOf("__op", op);
        if (DELETED.in(fields, record).equals("true")) {
            action = Action.DELETE;
        } else if ((op.isEmpty() || action == Action.INSERT)
                && SourceBlock.meansSnapshot(SNAPSHOT.in(fields, record))) {
            action = Action.SNAPSHOT;
        }
        return new Flat(fields, action, tableOf(record, fields, value));
    }

    /** The table that a message without a value names in its headers. */
    @Nullable
    TableName tableOf(SourceRecord tombstone) throws IOException {
        return TABLE.in(null, tombstone).isEmpty() ? null : tableOf(tombstone, null, null);
    }

    /**
     * A position is used only where deletes are rewritten, and so have one too. A replayed tombstone would otherwise
     * delete a row whose replayed insert is then refused as stale.
     */
    Content contentOf(Flat flat, RowValues values, SourceRecord record) throws IOException {
        Action action = requireNonNull(flat.action());
        JsonObject fields = flat.fields();
        source.clear();
        source.put("ts_us", COMMIT_MICROS.in(fields, record));
        source.put("ts_ms", COMMIT_MILLIS.in(fields, record));
        SourcePosition position = null;
        if (!DELETED.in(fields, record).isEmpty() && !OP.in(fields, record).isEmpty()) {
            for (Map.Entry<String, Fact> fact : POSITION.entrySet()) {
                source.put(fact.getKey(), fact.getValue().in(fields, record));
            }
            position = positions.ofFlattened(source, action == Action.SNAPSHOT, TRANSACTION.in(fields, record));
        }
        return new Content(action, values, position, source.commitMicros());
    }

    private @Nullable TableName tableOf(SourceRecord record, @Nullable JsonObject fields, @Nullable Document value)
            throws IOException {
        String table = TABLE.in(fields, record);
        String schema = table.isEmpty() ? "" : SCHEMA.in(fields, record);
        if (!schema.isEmpty()) {
            return new TableName(schema, table);
        }
        String physical = keys.physicalTable(keys.of(record));
        TableName implied = physical.isEmpty()
                ? DebeziumKeys.namedBySchema(value, ".Value", record)
                : TableNames.ofQualified(physical);
        if (table.isEmpty()) {
            return implied;
        }
        // Tombstones are named in these ways, so rows are too wherever they agree on the table.
        TableName likely = implied != null ? implied : TableNames.ofTopic(record.topic());
        return likely != null && likely.table().equals(table)
                ? likely
                : new TableName(DATABASE.in(fields, record), table);
    }

    private static boolean isNotice(JsonObject fields) {
        return (fields.has("event_count") && fields.has("data_collections"))
                || (fields.object("source") != null && (fields.has("ddl") || fields.has("tableChanges")));
    }

    /** With another prefix than the default, a delete would be taken for a row. */
    private static boolean mayHideItsOperation(JsonObject fields) throws IOException {
        String op = fields.text("op");
        return (op.length() == 1 && "crud".contains(op)) || (fields.has("op") && fields.has("after"));
    }

    private static boolean hasValueSchema(Document value) {
        JsonNode schema = value.schema();
        return schema != null && schema.path("name").asText().endsWith(".Value");
    }

    private boolean repeatsItsKey(SourceRecord record, JsonObject fields) {
        return keys.of(record) != null
                && keys.columns().stream().allMatch(name -> fields.has(name) || Bookkeeping.isField(name));
    }
}
