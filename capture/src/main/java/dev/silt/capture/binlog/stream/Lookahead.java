package dev.silt.capture.binlog.stream;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import dev.silt.capture.binlog.server.Position;
import dev.silt.capture.binlog.sql.LoggedStatement;
import dev.silt.core.change.TableName;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the DDL between the stream and the end of the log. Where there is none for a table, today's catalog is right
 * about it at the stream's place too. No part of the log is scanned twice.
 */
final class Lookahead {
    private static final Set<EventType> DECODED =
            Set.of(EventType.QUERY, EventType.ROTATE, EventType.FORMAT_DESCRIPTION);

    private record Found(Position end, LoggedStatement statement) {}

    private final BinaryLogClient client;
    private final Function<QueryEventData, LoggedStatement> statements;
    private final Deque<Found> found = new ArrayDeque<>();
    private @Nullable Position scanned;
    private @Nullable Exception failure;

    /** The client is set up like the stream's, and is no replica: the server hangs up at the end of the log. */
    Lookahead(BinaryLogClient client, Function<QueryEventData, LoggedStatement> statements) {
        this.client = client;
        this.statements = statements;
        client.setBlocking(false);
        client.setServerId(0);
        client.setHeartbeatInterval(0);
        EventHeaderV4Deserializer headers = new EventHeaderV4Deserializer();
        client.setEventDeserializer(new EventDeserializer(
                input -> {
                    EventHeaderV4 header = headers.deserialize(input);
                    if (!DECODED.contains(header.getEventType())) {
                        header.setEventType(EventType.IGNORABLE);
                    }
                    return header;
                },
                input -> null));
        client.registerEventListener(this::take);
        client.registerLifecycleListener(new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient failed, Exception cause) {
                failure = cause;
            }

            @Override
            public void onEventDeserializationFailure(BinaryLogClient failed, Exception cause) {
                failure = cause;
            }
        });
    }

    /** The tables that are defined anew after {@code from}, up to {@code end} at least. */
    Predicate<TableName> changing(Position from, Position end) throws IOException {
        Position start = scanned == null || scanned.isBefore(from) ? from : scanned;
        scanned = start;
        if (start.isBefore(end)) {
            client.setBinlogFilename(start.file());
            client.setBinlogPosition(start.offset());
            client.connect();
            if (failure != null || requireNonNull(scanned).isBefore(end)) {
                throw new IOException("The binary log could not be read ahead to " + end, failure);
            }
        }
        found.removeIf(ddl -> !from.isBefore(ddl.end()));
        return table -> found.stream().anyMatch(ddl -> ddl.statement().mayDefine(table));
    }

    /** Events that the server makes up have no position. */
    private void take(Event event) {
        Position before = requireNonNull(scanned);
        long next = event.<EventHeaderV4>getHeader().getNextPosition();
        scanned = event.getData() instanceof RotateEventData rotate
                ? new Position(rotate.getBinlogFilename(), rotate.getBinlogPosition())
                : new Position(before.file(), Math.max(before.offset(), next));
        if (event.getData() instanceof QueryEventData query && !query.getSql().equals("BEGIN")) {
            LoggedStatement statement = statements.apply(query);
            if (statement.mayDefineAny()) {
                found.add(new Found(scanned, statement));
            }
        }
    }
}
