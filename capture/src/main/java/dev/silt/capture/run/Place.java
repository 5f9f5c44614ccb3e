package dev.silt.capture.run;

import dev.silt.capture.database.Bookmark;
import dev.silt.capture.engine.ConnectorMemory;
import dev.silt.capture.message.StoredJson;
import dev.silt.capture.store.Checkpoint;
import dev.silt.capture.store.Outbox;
import dev.silt.capture.store.StateTopic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Where a session stands in the log, and the numbers that it gives to transactions. */
final class Place implements ConnectorMemory {
    /** For a connector that has one source partition, whose name need not be known. */
    static final String ONLY_PARTITION = "";

    private final Outbox outbox;
    private final String owner;
    private final Map<String, Map<String, Object>> offsets = new HashMap<>();
    private final List<String> history = Collections.synchronizedList(new ArrayList<>());
    /** A connector acknowledges to its database whatever offset it is given, so it sees only these. */
    private volatile Map<String, Map<String, Object>> committedOffsets;

    private int historyStored;
    private long epoch;
    private String server;
    private long lastNumber;
    private Checkpoint.@Nullable Transaction transaction;

    Place(StateTopic state, Outbox outbox, String owner) {
        this.outbox = outbox;
        this.owner = owner;
        Checkpoint checkpoint = state.checkpoint();
        epoch = checkpoint.epoch();
        server = checkpoint.server();
        lastNumber = checkpoint.lastNumber();
        transaction = checkpoint.transaction();
        offsets.putAll(checkpoint.offsets());
        committedOffsets = Map.copyOf(offsets);
        history.addAll(state.history());
        historyStored = history.size();
    }

    /** Some connectors send a snapshot of rows or schemas before they stream, and cannot resume within it. */
    static boolean isInSnapshot(SourceRecord record) {
        Map<String, ?> offset = record.sourceOffset();
        Object snapshot = offset.get("snapshot");
        return snapshot != null
                && !Set.of("false", "INCREMENTAL").contains(snapshot.toString())
                && !Objects.equals(offset.get("snapshot_completed"), true);
    }

    boolean hasOffsets() {
        return !offsets.isEmpty();
    }

    Bookmark bookmark() {
        return new Bookmark(server, offsets.getOrDefault(ONLY_PARTITION, Map.of()));
    }

    /** The clock keeps a new epoch above those in the tables even if Kafka has lost the last one. */
    void beginEpoch(Bookmark start) {
        epoch = Math.max(epoch + 1, System.currentTimeMillis());
        server = start.server();
        lastNumber = 0;
        transaction = null;
        offsets.clear();
        if (!start.offset().isEmpty()) {
            offsets.put(ONLY_PARTITION, start.offset());
        }
        history.clear();
        while (historyStored > 0) {
            outbox.storeHistory(--historyStored, null);
        }
    }

    void moveTo(String partition, Map<String, Object> offset) {
        offsets.put(partition, offset);
    }

    long epoch() {
        return epoch;
    }

    /** An even number above those of all transactions so far, and below those to come. */
    long nextNumber() {
        lastNumber += 2;
        return lastNumber;
    }

    /** The latest transaction if it is this one, and else a new one. */
    Checkpoint.Transaction transactionNamed(String name) {
        Checkpoint.Transaction latest = transaction;
        if (latest == null || !latest.name().equals(name)) {
            latest = new Checkpoint.Transaction(name, nextNumber(), new HashMap<>());
            transaction = latest;
        }
        return latest;
    }

    void commit(Checkpoint.Phase phase) {
        while (historyStored < history.size()) {
            outbox.storeHistory(historyStored, history.get(historyStored));
            historyStored++;
        }
        outbox.commit(new Checkpoint(
                Checkpoint.FORMAT,
                owner,
                phase,
                System.currentTimeMillis(),
                epoch,
                server,
                offsets,
                lastNumber,
                transaction));
        committedOffsets = Map.copyOf(offsets);
    }

    @Override
    public @Nullable Map<String, Object> offset(Map<String, ?> partition) {
        Map<String, Map<String, Object>> committed = committedOffsets;
        Map<String, Object> offset = committed.getOrDefault(StoredJson.text(partition), committed.get(ONLY_PARTITION));
        return offset == null ? null : new HashMap<>(offset);
    }

    @Override
    public List<String> history() {
        return List.copyOf(history);
    }

    @Override
    public void addHistory(String document) {
        history.add(document);
    }
}
