package dev.silt.capture.binlog.stream;

import java.util.HashSet;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import java.util.function.Predicate;
import java.util.Set;
import java.nio.charset.StandardCharsets;
import dev.silt.core.change.TableName;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;

/** Decodes only the rows of chosen tables. The others would cost time, and an odd column in any would end the stream. */
final class ChosenRows {
    private static final int TABLE_ID_BYTES = 6;

    private final Predicate<TableName> chosen;
    private final Set<Long> wanted = new HashSet<>();

    private ChosenRows(Predicate<TableName> chosen) {
        this.chosen = chosen;
    }

    static EventDeserializer narrow(EventDeserializer events, Predicate<TableName> chosen) {
        ChosenRows filter = new ChosenRows(chosen);
        EventDataDeserializer<?> maps = events.getEventDataDeserializer(EventType.TABLE_MAP);
        for (EventType type : EventType.values()) {
            if (EventType.isRowMutation(type)) {
                EventDataDeserializer<?> rows = events.getEventDataDeserializer(type);
                events.setEventDataDeserializer(type, input -> filter.rows(rows, input.read(input.available())));
            }
        }
        events.setEventDataDeserializer(EventType.TABLE_MAP, input -> filter.map(maps, input.read(input.available())));
        return events;
    }

    private @Nullable EventData rows(EventDataDeserializer<?> rows, byte[] body) throws IOException {
        boolean isWanted = wanted.contains(new ByteArrayInputStream(body).readLong(TABLE_ID_BYTES));
        return isWanted ? rows.deserialize(new ByteArrayInputStream(body)) : null;
    }

    /** A map that is unwanted or cannot be decoded is given without columns. */
    private EventData map(EventDataDeserializer<?> maps, byte[] body) throws IOException {
        ByteArrayInputStream input = new ByteArrayInputStream(body);
        TableMapEventData bare = new TableMapEventData();
        bare.setTableId(input.readLong(TABLE_ID_BYTES));
        input.read(Short.BYTES);
        bare.setDatabase(name(input));
        bare.setTable(name(input));
        bare.setColumnTypes(new byte[0]);
        wanted.remove(bare.getTableId());
        if (!chosen.test(new TableName(bare.getDatabase(), bare.getTable()))) {
            return bare;
        }
        try {
            EventData map = maps.deserialize(new ByteArrayInputStream(body));
            wanted.add(bare.getTableId());
            return map;
        } catch (RuntimeException unknownType) {
            return bare;
        }
    }

    private static String name(ByteArrayInputStream input) throws IOException {
        byte[] terminated = input.read(input.read() + 1);
        return new String(terminated, 0, terminated.length - 1, StandardCharsets.UTF_8);
    }
}
