package dev.silt.ingest.format;

import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.dialect.Action;
import dev.silt.ingest.framing.Framing;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.value.RowValues;
import dev.silt.spec.model.KafkaSource;
import java.io.IOException;
import java.util.List;

/** Decodes the formats in which a message is one row. */
final class PlainDecoder extends MessageDecoder {

    PlainDecoder(KafkaSource source, Framing framing) {
        super(source, framing);
    }

    @Override
    Decoded read(SourceRecord record) throws IOException {
        Document value = framing.value(record);
        if (value == null) {
            throw new BadMessage(
                    "the message has no value, and format " + source.format().word() + " has no deletes of its own");
        }
        Layouts.Fitted<RowValues> fitted = fit(record, value.schema(), rows -> valuesOf(value, rows));
        noteRow(record, null, keyNames(record));
        Content content = new Content(Action.UPDATE, fitted.required(), null, 0);
        return new Event(null, fitted.layout().shapeWith(lastKeyNames), content, null, false, record, null);
    }

    @Override
    Subject peek(SourceRecord record) {
        return Subject.of(Action.UPDATE, null);
    }

    @Override
    List<String> keyNames(SourceRecord record) {
        return framing.key(record) == null ? List.of() : framing.keyNames();
    }
}
