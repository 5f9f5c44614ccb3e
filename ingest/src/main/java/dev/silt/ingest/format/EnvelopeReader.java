package dev.silt.ingest.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.silt.core.change.Operation;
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
    private static final Set<Field> HEARTBEAT = EnumSet.of(Field.TS_MS, Field.TS_US, Field.TS_NS);

    private final Fields names =
            new Fields(Arrays.stream(FIELDS).map(Field::name).toList());
    private final Fields transactionNames = new Fields(List.of("id"));
    private final SourceBlock source = new SourceBlock();
    private final Positions positions = new Positions();

    private final Set<Field> present = EnumSet.noneOf(Field.class);
    private char op;
    private long sentMillis;
    private String transactionId = "";
    private @Nullable Document before;
    private @Nullable RowValues after;

    /** Returns null for a message that changes no row. A delete's values are left empty. */
    @Nullable
    Content read(Document message, RowReader rows) throws IOException {
        parse(message, rows);
        if (op == 'm' || (op == 0 && isNotice())) {
            return null;
        }
        boolean flattened = has(Field.OTHER) && !has(Field.BEFORE) && !has(Field.AFTER) && !has(Field.SOURCE);
        if (op == 0 || flattened) {
            throw new BadMessage("the message is not a Debezium envelope, with op and after; remove the transform that"
                    + " flattens it (ExtractNewRecordState), or read it with format json");
        }
        Operation operation = switch (op) {
            case 'd' -> Operation.DELETE;
            case 't' -> Operation.TRUNCATE;
            default -> Operation.UPSERT;
        };
        RowValues values = operation == Operation.UPSERT ? after : rows.newRow();
        if (values == null) {
            throw new BadMessage("after", "holds no row, though op is " + op);
        }
        boolean snapshot = op == 'r' || (op == 'c' && source.saysSnapshot());
        long commitMicros = source.commitMicros();
        return new Content(
                operation,
                values,
                positions.of(source, snapshot, transactionId),
                commitMicros > 0 ? commitMicros : TimeUnit.MILLISECONDS.toMicros(sentMillis));
    }

    /** The old row of the message last read. */
    @Nullable
    Document before() {
        return before;
    }

    private void parse(Document message, RowReader rows) throws IOException {
        present.clear();
        op = 0;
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
                    readObject(field, input, rows);
                } else if (field == Field.OP) {
                    op = readOp(parser);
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

    private static char readOp(JsonParser parser) throws IOException {
        char op = parser.getTextLength() == 1 ? parser.getTextCharacters()[parser.getTextOffset()] : 0;
        if ("crudtm".indexOf(op) < 0) {
            throw new BadMessage(
                    "op",
                    "holds \"" + BadMessage.excerpt(parser.getText()) + "\", which is none of c, r, u, d, t and m");
        }
        return op;
    }

    private boolean isNotice() {
        boolean heartbeat = has(Field.TS_MS) && HEARTBEAT.containsAll(present);
        boolean schemaChange = has(Field.SOURCE) && (has(Field.DDL) || has(Field.TABLECHANGES));
        boolean transactionBoundary = has(Field.STATUS) && has(Field.EVENT_COUNT) && has(Field.DATA_COLLECTIONS);
        return !has(Field.AFTER) && !has(Field.BEFORE) && (heartbeat || schemaChange || transactionBoundary);
    }

    private boolean has(Field field) {
        return present.contains(field);
    }
}
