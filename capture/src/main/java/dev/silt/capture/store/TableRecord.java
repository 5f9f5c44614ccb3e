package dev.silt.capture.store;

import dev.silt.capture.database.SourceTable;
import dev.silt.core.change.TableName;
import dev.silt.ingest.captured.Order;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a capture remembers of one table.
 *
 * @param need why it is to be snapshotted
 * @param definition as the catalog last showed it
 * @param snapshot the latest that began
 */
public record TableRecord(
        TableName name,
        String topic,
        String topicId,
        Need need,
        Definition definition,
        @Nullable Begun snapshot) {

    public enum Need {
        /** Its topic has every change so far. */
        NONE,
        /** The same, but its rows have changed without events. */
        BACKFILL,
        /** The same, but a user has asked. */
        RESYNC,
        /** Its topic lacks changes. */
        GAP,
        /** The same, and a user has asked. */
        GAP_AND_RESYNC;

        public boolean leavesTopicWhole() {
            return this != GAP && this != GAP_AND_RESYNC;
        }

        public boolean wasRequested() {
            return this == RESYNC || this == GAP_AND_RESYNC;
        }

        public Need withGap() {
            return wasRequested() ? GAP_AND_RESYNC : GAP;
        }

        public Need withRequest() {
            return leavesTopicWhole() ? RESYNC : GAP_AND_RESYNC;
        }

        public Need withBackfill() {
            return this == NONE ? BACKFILL : this;
        }
    }

    /**
     * A table's columns.
     *
     * @param formerColumns those that it no longer has
     * @param masks their fingerprint
     */
    public record Definition(
            String identity,
            List<SourceTable.Column> columns,
            List<String> key,
            Set<String> formerColumns,
            String masks) {
        public List<String> columnNames() {
            return columns.stream().map(SourceTable.Column::name).toList();
        }
    }

    /**
     * A snapshot in the table's topic.
     *
     * @param offset of its first marker
     * @param sweeps whether it ends by removing the keys that it did not see, so that a reader may skip to it
     * @param firstAttempt while it has not ended: its own order, or that of the first interrupted one before it
     */
    public record Begun(
            Order order,
            long offset,
            boolean sweeps,
            @Nullable Order firstAttempt) {}

    public TableRecord with(Need changed) {
        return new TableRecord(name, topic, topicId, changed, definition, snapshot);
    }

    public TableRecord with(Definition changed) {
        return new TableRecord(name, topic, topicId, need, changed, snapshot);
    }

    public TableRecord with(Begun changed) {
        return new TableRecord(name, topic, topicId, need, definition, changed);
    }

    public TableRecord withTopicId(String changed) {
        return new TableRecord(name, topic, changed, need, definition, snapshot);
    }
}
