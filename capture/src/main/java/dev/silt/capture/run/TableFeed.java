package dev.silt.capture.run;

import static java.util.Objects.requireNonNull;

import dev.silt.capture.database.LogPoint;
import dev.silt.capture.database.SourceTable;
import dev.silt.capture.database.TableMoved;
import dev.silt.capture.message.Envelopes;
import dev.silt.capture.message.Masks;
import dev.silt.capture.message.Message;
import dev.silt.capture.message.RowFormat;
import dev.silt.capture.store.TableRecord;
import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import dev.silt.ingest.captured.Order;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One table's way into its topic. Only the loop's thread uses it.
 *
 * <pre>
 * whole topic: changes are sent --hold--> changes wait, rows are sent --end--> whole topic
 *      '--stop, or a crash while held--> gap: changes are dropped --hold--^
 * </pre>
 */
final class TableFeed {
    private static final Logger LOG = LoggerFactory.getLogger(TableFeed.class);

    private static final int MOST_MOVES = 5;

    private final Parts parts;
    private final Masks masks;
    private final Predicate<Object> isUnsent;
    private TableRecord record;
    private @Nullable Hold hold;
    private boolean stopped;
    private boolean hadSnapshot;
    private int moves;
    private @Nullable Schema envelopeSchema;
    private @Nullable Envelopes envelopes;

    TableFeed(Parts parts, TableRecord record, Predicate<Object> isUnsent) {
        this.parts = parts;
        this.record = record;
        this.isUnsent = isUnsent;
        this.masks = new Masks(parts.source(), record.name());
    }

    TableRecord record() {
        return record;
    }

    Masks masks() {
        return masks;
    }

    /** A single update leaves a table's second snapshot to the next run, or it might never end. */
    boolean wantsSnapshot() {
        return !stopped
                && record.need() != TableRecord.Need.NONE
                && !(parts.once() && hadSnapshot && record.need() == TableRecord.Need.BACKFILL);
    }

    /** It is tried again, but not for ever in a single update. */
    void moved(TableMoved moved) {
        LOG.info("{}, so it is read again", moved.getMessage());
        if (++moves >= MOST_MOVES && parts.once()) {
            stop(new UserError(
                    moved.getMessage() + ", " + moves + " times in a row",
                    "Run again when it is not being altered or locked."));
        }
    }

    void update(TableRecord changed) {
        if (!changed.equals(record)) {
            envelopeSchema = changed.definition().equals(record.definition()) ? envelopeSchema : null;
            record = changed;
            parts.outbox().store(changed);
        }
    }

    void need(UnaryOperator<TableRecord.Need> change) {
        if (hold != null) {
            hold.needsAfterwards(change);
        }
        update(record.with(change.apply(record.need())));
    }

    void rewrittenAt(LogPoint point) {
        if (hold != null) {
            hold.rewrittenAt(point);
        } else {
            need(TableRecord.Need::withBackfill);
        }
    }

    /** @param known whether an earlier session took it; it is read all the same, as the next change may go by it */
    void take(SourceRecord change, LogPoint point, Order order, boolean known) {
        if (hold == null && !record.need().leavesTopicWhole()) {
            return;
        }
        Message message = messageOf(change, order);
        if (message == null || known) {
            return;
        }
        if (hold == null) {
            send(message);
        } else {
            hold.add(point, order.transaction(), message);
        }
        parts.reports().captured();
    }

    /** Null if it has stopped the table. */
    @Nullable
    Message messageOf(SourceRecord change, Order order) {
        try {
            return envelopesOf(change).change(change, order);
        } catch (UserError unfit) {
            stop(unfit);
            return null;
        }
    }

    @SuppressWarnings("ReferenceEquality") // Debezium keeps one schema object for as long as a table stays the same.
    Envelopes envelopesOf(SourceRecord change) {
        Envelopes current = envelopes;
        if (current == null || change.valueSchema() != envelopeSchema) {
            Schema row = change.valueSchema().field("after").schema();
            List<String> columns = RowFormat.namesOf(row);
            // A change may be older than the catalog, and have columns that are gone by now.
            masks.checkChange(
                    record.definition().columnNames(),
                    columns.stream()
                            .filter(column ->
                                    !record.definition().formerColumns().contains(column))
                            .toList());
            current = new Envelopes(
                    record.name(), new RowFormat(row, keyAmong(columns, change), masks, isUnsent), parts.buffer());
            parts.outbox().describe(current.format());
            if (envelopes != null) {
                current.followOn(envelopes);
            }
            envelopes = current;
            envelopeSchema = change.valueSchema();
        }
        return current;
    }

    /** The catalog is of today, and a change may be from before or after a key column was renamed. */
    private List<String> keyAmong(List<String> columns, SourceRecord change) {
        List<String> key = record.definition().key();
        if (columns.containsAll(key)) {
            return key;
        }
        return change.keySchema() == null
                ? List.of()
                : RowFormat.namesOf(change.keySchema()).stream()
                        .filter(columns::contains)
                        .toList();
    }

    void send(Message message) {
        parts.outbox().send(record.topic(), message);
    }

    /** What is held is lost in a crash, so the topic counts as having a gap until the snapshot ends. */
    Hold hold(SourceTable table, String topicId) {
        Hold begun = new Hold(parts, this, table);
        update(record.withTopicId(topicId).with(record.need().withGap()));
        hold = begun;
        parts.reports().awaitsSnapshot(record.name());
        return begun;
    }

    void beginSnapshot(Envelopes rows, Order order) throws InterruptedException {
        TableRecord.Begun last = record.snapshot();
        parts.outbox().describe(rows.format());
        long offset = parts.outbox().sendNow(record.topic(), rows.begin(order));
        beginSnapshotAt(offset, offset > 0 || last != null || record.need().wasRequested(), order);
        TableRecord begun = record;
        parts.outbox().afterCommit(() -> parts.reports().found(begun));
    }

    void beginSnapshotAt(long offset, boolean sweeps, Order order) {
        TableRecord.Begun last = record.snapshot();
        update(record.with(new TableRecord.Begun(
                order, offset, sweeps, last == null || last.firstAttempt() == null ? order : last.firstAttempt())));
    }

    void endSnapshot(Order order, TableRecord.Need need) {
        TableRecord.Begun begun = requireNonNull(record.snapshot());
        send(Envelopes.end(order, begun.sweeps() ? Objects.requireNonNullElse(begun.firstAttempt(), order) : null));
        dropHold();
        hadSnapshot = true;
        update(record.with(new TableRecord.Begun(begun.order(), begun.offset(), begun.sweeps(), null))
                .with(need));
        TableName name = record.name();
        parts.outbox().afterCommit(() -> parts.reports().needsNoSnapshot(name));
        LOG.debug("The snapshot of {} has ended", name);
    }

    void dropHold() {
        if (hold != null) {
            hold.close();
            hold = null;
        }
    }

    void stop(UserError why) {
        dropHold();
        if (!stopped) {
            TableName name = record.name();
            parts.outbox().afterCommit(() -> parts.reports().stopped(name, why));
        }
        stopped = true;
        update(record.with(TableRecord.Need.GAP));
    }

    /** It goes on with a snapshot. */
    void unstop() {
        stopped = false;
    }
}
