package dev.silt.capture.run;

import com.fasterxml.jackson.core.SerializableString;
import dev.silt.capture.database.Database;
import dev.silt.capture.database.LogMark;
import dev.silt.capture.database.LogPoint;
import dev.silt.capture.database.Snapshot;
import dev.silt.capture.database.SourceTable;
import dev.silt.capture.database.TableMoved;
import dev.silt.capture.database.TableRows;
import dev.silt.capture.message.Envelopes;
import dev.silt.capture.message.JsonBuffer;
import dev.silt.capture.message.Message;
import dev.silt.core.error.UserError;
import dev.silt.ingest.captured.Order;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Takes the snapshots that tables want, on a thread of its own, while the stream goes on. */
final class Snapshotter {
    private static final Duration IDLE_PAUSE = Duration.ofMillis(250);
    private static final int CHUNK_BYTES = 512 << 10;

    private final Parts parts;
    private final Loop loop;
    private final Definitions definitions;
    private final LogReader reader;
    private final JsonBuffer buffer = new JsonBuffer();
    private volatile @Nullable Snapshot open;

    /** @param lastPassed the latest transaction that was not held */
    private record Attempt(List<Hold> holds, Optional<LogPoint> lastPassed) {}

    Snapshotter(Parts parts, Definitions definitions, LogReader reader) {
        this.parts = parts;
        this.loop = parts.loop();
        this.definitions = definitions;
        this.reader = reader;
    }

    void run(Database database) throws SQLException, InterruptedException {
        while (true) {
            List<String> topics = loop.ask(() -> definitions.wantingSnapshots().keySet().stream()
                    .map(feed -> feed.record().topic())
                    .toList());
            if (!topics.isEmpty()) {
                Map<String, String> topicIds = parts.topics().createForTables(topics);
                if (!attempt(database, topicIds)) {
                    for (Map.Entry<String, String> topic : topicIds.entrySet()) {
                        attempt(database, Map.of(topic.getKey(), topic.getValue()));
                    }
                }
            }
            Thread.sleep(IDLE_PAUSE.toMillis());
        }
    }

    /** Returns false if one of several tables was in the way of all. */
    private boolean attempt(Database database, Map<String, String> topicIds) throws SQLException, InterruptedException {
        Attempt attempt = loop.ask(() -> hold(topicIds));
        List<Hold> holds = attempt.holds();
        boolean opened = true;
        try {
            if (!holds.isEmpty()) {
                take(database, attempt);
            }
        } catch (TableMoved inTheWay) {
            opened = holds.size() == 1;
            if (opened) {
                loop.post(() -> holds.get(0).feed().moved(inTheWay));
            }
        }
        for (Hold hold : holds) {
            if (!hold.isOver()) {
                repeat(hold::abandon);
            }
        }
        return opened;
    }

    /** Safe from any thread. */
    void cancel() {
        Optional.ofNullable(open).ifPresent(Snapshot::close);
    }

    private Attempt hold(Map<String, String> topicIds) {
        List<Hold> holds = new ArrayList<>();
        definitions.wantingSnapshots().forEach((feed, table) -> {
            String topicId = topicIds.get(feed.record().topic());
            if (topicId != null) {
                holds.add(feed.hold(table, topicId));
            }
        });
        return new Attempt(holds, reader.point());
    }

    private void take(Database database, Attempt attempt) throws SQLException, InterruptedException {
        try (Snapshot snapshot =
                database.snapshot(attempt.holds().stream().map(Hold::table).toList())) {
            open = snapshot;
            LogMark mark = snapshot.mark();
            // A database may log a transaction a moment before others can see it.
            if (!attempt.lastPassed().map(mark::covers).orElse(true)) {
                return;
            }
            loop.ask(() -> reader.passing(mark)).get();
            for (Hold hold : attempt.holds()) {
                copyOrStop(snapshot, hold);
            }
        } catch (ExecutionException never) {
            throw new IllegalStateException(never);
        } finally {
            open = null;
        }
    }

    private void copyOrStop(Snapshot snapshot, Hold hold) throws SQLException, InterruptedException {
        try {
            if (!hold.isOver()) {
                copy(snapshot, hold);
            }
        } catch (TableMoved moved) {
            loop.post(() -> hold.feed().moved(moved));
        } catch (UserError unreadable) {
            loop.post(() -> hold.feed().stop(unreadable));
        }
    }

    private void copy(Snapshot snapshot, Hold hold) throws SQLException, InterruptedException {
        LogMark mark = snapshot.mark();
        SourceTable table = hold.table();
        Order order;
        try (TableRows rows = snapshot.read(table)) {
            Envelopes envelopes = Envelopes.ofSnapshot(parts.source(), table, rows.schema(), buffer);
            repeat(() -> hold.releaseCovered(mark));
            order = loop.ask(() -> hold.begin(envelopes, snapshot.time()));
            copyRows(rows, envelopes, order, hold);
        }
        repeat(() -> hold.releaseRest(mark, order));
    }

    private void copyRows(TableRows rows, Envelopes envelopes, Order order, Hold hold)
            throws SQLException, InterruptedException {
        SerializableString source = envelopes.constant(rows.source());
        @Nullable Object[] values = new Object[envelopes.format().width()];
        long index = 0;
        boolean more = true;
        while (more && !hold.isOver()) {
            List<Message> chunk = new ArrayList<>();
            int bytes = 0;
            while (bytes < CHUNK_BYTES && (more = rows.next(values))) {
                Message message = envelopes.row(values, source, order.at(++index));
                chunk.add(message);
                bytes += message.value().length;
            }
            loop.post(() -> hold.send(chunk));
        }
    }

    /** The stream has a turn between the steps. */
    private void repeat(Loop.Question<Boolean> step) throws InterruptedException {
        boolean done = false;
        while (!done) {
            done = loop.ask(step);
        }
    }
}
