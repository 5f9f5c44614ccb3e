package dev.silt.ingest.format;

import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.ingest.framing.Framing;
import dev.silt.ingest.json.JsonInput;
import dev.silt.ingest.order.TableNames;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.TableChoice;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Tells whose each message of a source is, once for all the flows that take some of its tables. */
public final class Router {
    private final KafkaSource source;
    private final Map<TableName, List<String>> definedKeys = new HashMap<>();
    private final MessageDecoder messages;

    /** Messages that were looked at before their run. */
    private final Map<SourceRecord, Subject> ahead = new WeakHashMap<>();

    private Routed last = new Routed(List.of());

    public Router(KafkaSource source) {
        this.source = source;
        this.messages = MessageDecoder.of(source, Framing.of(source), definedKeys);
    }

    /** Whether the source's flows take only some tables. */
    public static boolean chooses(KafkaSource source) {
        return source.table() != null || !source.tables().equals(TableChoice.ALL);
    }

    /** A decoder for one choice of this source's tables. It shares the schemas that routing has waited for. */
    public RunDecoder decoderFor(KafkaSource choice) {
        return new ChoosingDecoder(choice, this, new SourceDecoder(choice, messages.framing, definedKeys));
    }

    public List<Subject> subjectsOf(List<SourceRecord> run) {
        return route(run).subjects;
    }

    /** The key's columns, of a message that changes rows. Throws {@link BadMessage} for a key that is unreadable. */
    public List<String> keyNames(SourceRecord record) {
        try {
            return messages.keyNames(record);
        } catch (IOException malformed) {
            throw JsonInput.explain(malformed);
        }
    }

    /** For a table whose key was named by a message that will not be read again. */
    public void assumeKey(TableName table, List<String> names) {
        definedKeys.putIfAbsent(table, names);
    }

    @SuppressWarnings("ReferenceEquality") // All the flows of a partition are given one and the same list.
    Routed route(List<SourceRecord> run) {
        if (last.run != run) {
            Routed routed = new Routed(run);
            for (SourceRecord record : run) {
                Subject known = ahead.isEmpty() ? null : ahead.remove(record);
                routed.add(record, known != null ? known : lookAt(record));
            }
            last = routed;
        }
        return last;
    }

    Subject subjectOf(SourceRecord record) {
        return ahead.computeIfAbsent(record, this::lookAt);
    }

    /** A change that names no table is of the one that its topic names. */
    private Subject lookAt(SourceRecord record) {
        Subject subject = messages.subjectOf(record);
        boolean change = subject.kind() == Subject.Kind.UPSERT
                || subject.kind() == Subject.Kind.DELETE
                || subject.kind() == Subject.Kind.TRUNCATE;
        if (!change || subject.table() != null) {
            return subject;
        }
        TableName table = TableNames.ofTopic(record.topic());
        if (table == null && source.tables().equals(TableChoice.ALL)) {
            table = TableNames.ofQualified(record.topic());
        }
        return table != null
                ? new Subject(subject.kind(), table)
                : new Subject(
                        Subject.Kind.UNREADABLE,
                        null,
                        "neither the message nor its topic names a table, so kafka.tables cannot be applied");
    }
}
