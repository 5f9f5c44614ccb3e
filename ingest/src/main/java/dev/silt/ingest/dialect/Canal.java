package dev.silt.ingest.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.JsonObject;
import dev.silt.ingest.json.Member;
import dev.silt.ingest.order.TableNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Canal's flat message. It has no position: its {@code id} counts batches, and starts over with the server. */
final class Canal implements Dialect {
    private final CanalSchemas schemas = new CanalSchemas();

    @Override
    public Heading heading(JsonObject message, SourceRecord record) throws IOException {
        if (!message.has("type") || !message.has("isDdl")) {
            throw Words.notInDialect("Canal", "type and isDdl");
        }
        return new Heading(
                TableNames.of(message.text("database"), message.text("table")),
                actionOf(message),
                message.texts("pkNames"),
                null,
                Words.count(message, "es", TimeUnit.MILLISECONDS));
    }

    @Override
    public List<RowImages> rows(JsonObject message, Action action, StructType columns) throws IOException {
        List<Member> data = message.elements("data");
        List<Member> old = action == Action.UPDATE ? message.elements("old") : List.of();
        if (data.isEmpty()) {
            throw new BadMessage("data", "holds no row; Canal needs binlog_format=ROW");
        }
        if (!old.isEmpty() && old.size() != data.size()) {
            throw new BadMessage("old", "has " + old.size() + " rows, and data has " + data.size());
        }
        List<RowImages> rows = new ArrayList<>(data.size());
        for (int index = 0; index < data.size(); index++) {
            rows.add(
                    new RowImages(rowOf("data", data.get(index)), old.isEmpty() ? null : rowOf("old", old.get(index))));
        }
        return rows;
    }

    @Override
    public @Nullable JsonNode rowSchema(JsonObject message) throws IOException {
        return schemas.of(message);
    }

    @Override
    public boolean sendsOnlyChangedOldValues() {
        return true;
    }

    private static @Nullable Action actionOf(JsonObject message) throws IOException {
        String type = message.text("type");
        if (message.text("isDdl").equals("true")) {
            return type.equals("TRUNCATE") ? Action.TRUNCATE : null;
        }
        return switch (type) {
            case "INIT" -> Action.SNAPSHOT;
            case "INSERT" -> Action.INSERT;
            case "UPDATE" -> Action.UPDATE;
            case "DELETE" -> Action.DELETE;
            case "TRUNCATE" -> Action.TRUNCATE;
            case "QUERY", "GTID", "XACOMMIT", "XAROLLBACK", "MHEARTBEAT", "TIDB_WATERMARK" -> null;
            default -> throw Words.unknown("type", type, "INSERT, UPDATE, DELETE and TRUNCATE");
        };
    }

    private static Document rowOf(String field, Member element) {
        if (!element.isObject()) {
            throw new BadMessage(field, "holds something other than rows");
        }
        return element.value();
    }
}
