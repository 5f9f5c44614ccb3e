package dev.silt.ingest.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.change.Operation;
import dev.silt.core.change.TableName;
import dev.silt.ingest.dialect.Action;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.Fields;
import dev.silt.ingest.json.JsonInput;
import dev.silt.ingest.order.Positions;
import dev.silt.ingest.order.SourceBlock;
import dev.silt.ingest.value.RowReader;
import dev.silt.ingest.value.RowValues;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads Debezium's envelope in one pass. The old row is only passed over, unless the operation turns out to need it. */
final class EnvelopeReader {
    private enum Field {
        BEFORE,
        AFTER,
        SOURCE,
        OP,
        TS_MS,
        TRANSACTION,
        // These only tell the messages that change no row from flattened rows.
        TS_US,
        TS_NS,
        DDL,
        TABLECHANGES,
        STATUS,
        EVENT_COUNT,
        DATA_COLLECTIONS,
        OTHER
    }

    private static final Field[] FIELDS = Field.values();
    private static final List<String> OPS = List.of("c", "r", "u", "d");
    private static final Set<Field> HEARTBEAT = EnumSet.of(Field.TS_MS, Field.TS_US, Field.TS_NS);

    private final Fields names =
            new Fields(Arrays.stream(FIELDS).map(Field::name).toList());
    private final Fields transactionNames = new Fields(List.of("id"));
    private final SourceBlock source = new SourceBlock();
    private final Positions positions = new Positions();

    private final Set<Field> present = EnumSet.noneOf(Field.class);
    private boolean enveloped;
    private String op = "";
    private long sentMillis;
    private String transactionId = "";
    private @Nullable Document before;
    private @Nullable RowValues after;

    /** Returns null for a message that changes no row. A delete's values are left empty. */
    @Nullable
    Content read(Document message, RowReader rows) throws IOException {
        parse(message, rows);
        if (op.isEmpty() && isNotice()) {
            return null;
        }
        if (op.isEmpty() || (has(Field.OTHER) && !enveloped)) {
            throw new BadMessage("the message is not a Debezium envelope, with op and after, and nothing shows it to be"
                    + " a row that ExtractNewRecordState has flattened; set that transform's add.fields=op with the"
                    + " default prefix, or check the source's format");
        }
        Action action = actionOf("op", op);
        if (action == null) {
            return null;
        }
        RowValues values = action.operation() == Operation.UPSERT ? after : rows.newRow();
        if (values == null) {
            throw new BadMessage("after", "holds no row, though op is " + op);
        }
        boolean snapshot = action == Action.SNAPSHOT || (action == Action.INSERT && source.saysSnapshot());
        long commitMicros = source.commitMicros();
        return new Content(
                snapshot ? Action.SNAPSHOT : action,
                values,
                positions.of(source, snapshot, transactionId),
                commitMicros > 0 ? commitMicros : TimeUnit.MILLISECONDS.toMicros(sentMillis));
    }

    /** The table of the message last read, also of one that was refused after its source. */
    @Nullable
    TableName table() {
        return source.table();
    }

    /** Null for a logical decoding message. */
    static @Nullable Action actionOf(String field, String op) {
        return switch (op) {
            case "r" -> Action.SNAPSHOT;
            case "c" -> Action.INSERT;
            case "u" -> Action.UPDATE;
            case "d" -> Action.DELETE;
            case "t" -> Action.TRUNCATE;
            case "m" -> null;
            default ->
                throw new BadMessage(
                        field, "holds \"" + BadMessage.excerpt(op) + "\", which is none of c, r, u, d, t and m");
        };
    }

    static @Nullable JsonNode rowSchemaOf(@Nullable JsonNode envelopeSchema) {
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

    /** The old row of the message last read. */
    @Nullable
    Document before() {
        return before;
    }

    private void parse(Document message, RowReader rows) throws IOException {
        present.clear();
        op = "";
        enveloped = false;
        sentMillis = 0;
        transactionId = "";
        before = null;
        after = null;
        source.clear();
        try (JsonInput input = message.open()) {
            JsonParser parser = input.enterObject();
            names.begin();
            for (int ordinal = names.next(parser); ordinal != Fields.END; ordinal = names.next(parser)) {
                Field field = ordinal == Fields.OTHER ? Field.OTHER : FIELDS[ordinal];
                present.add(field);
                if (parser.currentToken() == JsonToken.START_OBJECT) {
                    enveloped |= field == Field.BEFORE || field == Field.AFTER || field == Field.SOURCE;
                    readObject(field, input, rows);
                } else if (field == Field.OP) {
                    op = opOf(parser);
                    parser.skipChildren();
                } else if (field == Field.TS_MS && parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
                    sentMillis = parser.getLongValue();
                } else {
                    parser.skipChildren();
                }
            }
            input.requireEnd();
        }
    }

    private void readObject(Field field, JsonInput input, RowReader rows) throws IOException {
        switch (field) {
            case BEFORE -> before = input.skipContainer();
            case AFTER -> {
                RowValues values = rows.newRow();
                rows.read(input, values);
                after = values;
            }
            case SOURCE -> source.read(input.parser());
            case TRANSACTION -> readTransaction(input.parser());
            default -> input.parser().skipChildren();
        }
    }

    private void readTransaction(JsonParser parser) throws IOException {
        transactionNames.begin();
        for (int field = transactionNames.next(parser); field != Fields.END; field = transactionNames.next(parser)) {
            if (field != Fields.OTHER && parser.currentToken() == JsonToken.VALUE_STRING) {
                transactionId = parser.getText();
            }
            parser.skipChildren();
        }
    }

    /** Spares a string for each message. */
    private static String opOf(JsonParser parser) throws IOException {
        int known =
                parser.getTextLength() == 1 ? "crud".indexOf(parser.getTextCharacters()[parser.getTextOffset()]) : -1;
        return known < 0 ? parser.getText() : OPS.get(known);
    }

    private boolean isNotice() {
        boolean heartbeat = has(Field.TS_MS) && HEARTBEAT.containsAll(present);
        boolean schemaChange = enveloped && (has(Field.DDL) || has(Field.TABLECHANGES));
        boolean transactionBoundary = has(Field.STATUS) && has(Field.EVENT_COUNT) && has(Field.DATA_COLLECTIONS);
        return !has(Field.AFTER) && !has(Field.BEFORE) && (heartbeat || schemaChange || transactionBoundary);
    }

    private boolean has(Field field) {
        return present.contains(field);
    }
}
