package dev.silt.ingest.dialect;

import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.JsonObject;
import dev.silt.ingest.json.Member;
import dev.silt.ingest.json.MessageKeys;
import dev.silt.ingest.order.Positions;
import dev.silt.ingest.order.SourcePosition;
import dev.silt.ingest.order.TableNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Maxwell's JSON. */
final class Maxwell implements Dialect {
    private static final String KEY_PREFIX = "pk.";
    private static final int ARRAY_KEY_PARTS = 3;

    /** Past the year 5000. A greater {@code ts} counts milliseconds, as it does in DDL messages. */
    private static final long MOST_SECONDS = 100_000_000_000L;

    private final MessageKeys keys = new MessageKeys();
    private final Positions positions = new Positions();

    @Override
    public Heading heading(JsonObject message, SourceRecord record) throws IOException {
        if (!message.has("type") || !message.has("database") || message.has("isDdl")) {
            throw Words.notInDialect("Maxwell", "database, type and data");
        }
        Action action = actionOf(message.text("type"));
        long micros = Words.count(message, "ts", TimeUnit.MILLISECONDS);
        if (micros < TimeUnit.MILLISECONDS.toMicros(MOST_SECONDS)) {
            micros = Words.count(message, "ts", TimeUnit.SECONDS);
        }
        // A bootstrap reads rows as they are now, wherever the binlog stands.
        SourcePosition position = action == null || action == Action.SNAPSHOT
                ? null
                : positions.ofMaxwell(
                        message.text("position"), message.text("xid"), TimeUnit.MICROSECONDS.toMillis(micros));
        List<String> listed = message.texts("primary_key_columns");
        return new Heading(
                TableNames.of(message.text("database"), message.text("table")),
                action,
                listed.isEmpty() ? keyNames(record.key()) : listed,
                position,
                micros);
    }

    @Override
    public List<RowImages> rows(JsonObject message, Action action, StructType columns) {
        return List.of(new RowImages(RowImages.required(message, "data"), message.object("old")));
    }

    @Override
    public boolean sendsOnlyChangedOldValues() {
        return true;
    }

    private static @Nullable Action actionOf(String type) {
        return switch (type) {
            case "bootstrap-insert" -> Action.SNAPSHOT;
            case "insert" -> Action.INSERT;
            case "update" -> Action.UPDATE;
            case "delete" -> Action.DELETE;
            case "bootstrap-start", "bootstrap-complete", "heartbeat", "table-create", "table-alter", "table-drop" ->
                null;
            case "database-create", "database-alter", "database-drop" -> null;
            default -> throw Words.unknown("type", type, "insert, update, delete and bootstrap-insert");
        };
    }

    /** Of {@code {"database": "d", "table": "t", "pk.id": 1}} or {@code ["d", "t", [{"id": 1}]]}. */
    private List<String> keyNames(byte @Nullable [] key) {
        List<String> names = new ArrayList<>();
        if (keys.objectOf(key) != null) {
            for (String name : keys.names()) {
                if (name.startsWith(KEY_PREFIX)) {
                    names.add(name.substring(KEY_PREFIX.length()));
                }
            }
        } else if (key != null && key.length > 0 && key[0] == '[') {
            return arrayKeyNames(key);
        }
        return names;
    }

    private static List<String> arrayKeyNames(byte[] key) {
        try {
            List<Member> parts = Member.of("key", key).elements();
            List<String> names = new ArrayList<>();
            for (Member column : parts.size() == ARRAY_KEY_PARTS ? parts.get(2).elements() : List.<Member>of()) {
                new JsonObject(column.value()).members().forEach(member -> names.add(member.name()));
            }
            return names;
        } catch (IOException | BadMessage notMaxwells) {
            return List.of();
        }
    }
}
