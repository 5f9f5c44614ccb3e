package dev.silt.capture.engine;

import io.debezium.document.DocumentReader;
import io.debezium.document.DocumentWriter;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** Debezium's schema history, kept in a {@link ConnectorMemory}. */
public final class RememberedHistory extends AbstractSchemaHistory {

    @Override
    protected void storeRecord(HistoryRecord record) {
        try {
            memory().addHistory(DocumentWriter.defaultWriter().write(record.document()));
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }

    @Override
    protected void recoverRecords(Consumer<HistoryRecord> records) {
        try {
            for (String document : memory().history()) {
                records.accept(new HistoryRecord(DocumentReader.defaultReader().read(document)));
            }
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    @Override
    public boolean exists() {
        return !memory().history().isEmpty();
    }

    @Override
    public boolean storageExists() {
        return true;
    }

    private ConnectorMemory memory() {
        return Memories.get(config.getString(Memories.PROPERTY));
    }
}
