package dev.silt.capture.binlog.stream;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ChecksumType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.silt.core.change.TableName;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decodes only the rows of chosen tables. The others would cost time, and an odd column in any would end the stream. */
final class ChosenRows extends EventDeserializer {
    private static final int HEADER_BYTES = 19;
    private static final int TABLE_ID_BYTES = 6;

    private final EventHeaderV4Deserializer headers = new EventHeaderV4Deserializer();
    private final EventDeserializer debezium;
    private final Predicate<TableName> chosen;
    private final Set<Long> wanted = new HashSet<>();

    ChosenRows(EventDeserializer debezium, Predicate<TableName> chosen) {
        this.debezium = debezium;
        this.chosen = chosen;
    }

    @Override
    public @Nullable Event nextEvent(ByteArrayInputStream input) throws IOException {
        if (input.peek() < 0) {
            return null;
        }
        byte[] start = input.read(HEADER_BYTES);
        EventHeaderV4 header = headers.deserialize(new ByteArrayInputStream(start));
        byte[] event = Arrays.copyOf(start, Math.toIntExact(header.getEventLength()));
        input.fill(event, HEADER_BYTES, event.length - HEADER_BYTES);
        if (header.getEventType() == EventType.TABLE_MAP) {
            return map(header, event);
        }
        return EventType.isRowMutation(header.getEventType())
                        && !wanted.contains(bodyOf(event).readLong(TABLE_ID_BYTES))
                ? new Event(header, null)
                : debezium.nextEvent(new ByteArrayInputStream(event));
    }

    /** A map that is unwanted or cannot be decoded is given without columns. */
    private Event map(EventHeaderV4 header, byte[] event) throws IOException {
        ByteArrayInputStream body = bodyOf(event);
        TableMapEventData bare = new TableMapEventData();
        bare.setTableId(body.readLong(TABLE_ID_BYTES));
        body.read(Short.BYTES);
        bare.setDatabase(name(body));
        bare.setTable(name(body));
        bare.setColumnTypes(new byte[0]);
        wanted.remove(bare.getTableId());
        if (!chosen.test(new TableName(bare.getDatabase(), bare.getTable()))) {
            return new Event(header, bare);
        }
        try {
            Event map = debezium.nextEvent(new ByteArrayInputStream(event));
            wanted.add(bare.getTableId());
            return map;
        } catch (RuntimeException unknownType) {
            return new Event(header, bare);
        }
    }

    private static ByteArrayInputStream bodyOf(byte[] event) throws IOException {
        ByteArrayInputStream input = new ByteArrayInputStream(event);
        input.read(HEADER_BYTES);
        return input;
    }

    private static String name(ByteArrayInputStream input) throws IOException {
        byte[] terminated = input.read(input.read() + 1);
        return new String(terminated, 0, terminated.length - 1, StandardCharsets.UTF_8);
    }

    @Override
    @SuppressWarnings("deprecation")
    public void setChecksumType(ChecksumType checksum) {
        debezium.setChecksumType(checksum);
    }
}
