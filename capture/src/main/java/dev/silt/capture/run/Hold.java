package dev.silt.capture.run;

import dev.silt.capture.database.LogMark;
import dev.silt.capture.database.LogPoint;
import dev.silt.capture.database.SourceTable;
import dev.silt.capture.message.Envelopes;
import dev.silt.capture.message.Message;
import dev.silt.capture.store.TableRecord;
import dev.silt.ingest.captured.Order;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a table's snapshot, during which its streamed changes wait. The topic gets those that the snapshot
 * covers, then its rows, then the rest, so that it stays in order. Only the loop's thread changes it.
 */
final class Hold {
    /** More than the stream can add meanwhile, and few enough not to hold it up. */
    private static final int RELEASED_AT_ONCE = 20_000;

    private final Parts parts;
    private final TableFeed feed;
    private final SourceTable table;
    private final TableRecord.Need needBefore;
    private boolean begun;
    private final List<LogPoint> rewrites = new ArrayList<>();
    private @Nullable HeldChanges held;
    private long lastCovered;
    private TableRecord.Need needAfterwards = TableRecord.Need.NONE;
    private volatile boolean over;

    Hold(Parts parts, TableFeed feed, SourceTable table) {
        this.parts = parts;
        this.feed = feed;
        this.table = table;
        needBefore = feed.record().need();
        lastCovered = parts.place().nextNumber();
    }

    TableFeed feed() {
        return feed;
    }

    SourceTable table() {
        return table;
    }

    boolean isOver() {
        return over;
    }

    void add(LogPoint point, long transaction, Message message) {
        try {
            if (held == null) {
                held = new HeldChanges(parts.scratch());
            }
            held.add(new HeldChanges.Held(point, transaction, message));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void rewrittenAt(LogPoint point) {
        rewrites.add(point);
    }

    /** What happens during a snapshot may be too late for it. */
    void needsAfterwards(UnaryOperator<TableRecord.Need> change) {
        needAfterwards = change.apply(needAfterwards);
    }

    /** Returns whether all that the snapshot covers is out of the way. Changes that follow a gap are left out. */
    boolean releaseCovered(LogMark snapshot) {
        return release(change -> snapshot.covers(change.point()), change -> {
            lastCovered = Math.max(lastCovered, change.transaction());
            if (needBefore.leavesTopicWhole()) {
                feed.send(change.message());
            }
        });
    }

    Order begin(Envelopes rows, Instant time) throws InterruptedException {
        Order order =
                new Order(parts.place().epoch(), lastCovered + 1, 0, ChronoUnit.MICROS.between(Instant.EPOCH, time));
        if (!over) {
            begun = true;
            feed.beginSnapshot(rows, order);
        }
        return order;
    }

    /** Gives the attempt up, and returns whether that is done. Until its first row it can leave the topic whole. */
    boolean abandon() {
        if (over) {
            return true;
        }
        boolean restores = !begun && needBefore.leavesTopicWhole();
        if (restores && !release(change -> true, change -> feed.send(change.message()))) {
            return false;
        }
        feed.dropHold();
        if (restores) {
            feed.need(need -> need.wasRequested() ? TableRecord.Need.RESYNC : TableRecord.Need.BACKFILL);
        }
        return true;
    }

    void send(List<Message> rows) {
        if (!over) {
            rows.forEach(feed::send);
            parts.reports().copied(table.name(), rows.size());
        }
    }

    /** Returns whether nothing is held any more, in which case the snapshot has ended. */
    boolean releaseRest(LogMark snapshot, Order order) {
        boolean done = release(change -> true, change -> feed.send(change.message()));
        if (done && !over) {
            feed.endSnapshot(
                    order,
                    rewrites.stream().allMatch(snapshot::covers) ? needAfterwards : needAfterwards.withBackfill());
        }
        return done;
    }

    private boolean release(Predicate<HeldChanges.Held> wanted, Consumer<HeldChanges.Held> action) {
        try {
            for (int count = 0; count < RELEASED_AT_ONCE; count++) {
                HeldChanges.Held change = held == null ? null : held.takeIf(wanted);
                if (change == null) {
                    return true;
                }
                action.accept(change);
            }
            return false;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void close() {
        over = true;
        try {
            if (held != null) {
                held.close();
            }
            held = null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
