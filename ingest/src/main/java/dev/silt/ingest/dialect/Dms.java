package dev.silt.ingest.dialect;

import dev.silt.core.change.SourceRecord;
import dev.silt.core.schema.FieldNames;
import dev.silt.ingest.json.Document;
import dev.silt.ingest.json.JsonObject;
import dev.silt.ingest.json.Member;
import dev.silt.ingest.order.TableNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What AWS DMS writes to Kafka. Its {@code stream-position} differs from source to source, and is not used. */
final class Dms implements Dialect {
    private static final String BEFORE_PREFIX = "BI_";
    private static final String OWN_TABLES = "awsdms_";

    @Override
    public Heading heading(JsonObject message, SourceRecord record) throws IOException {
        Document given = message.object("metadata");
        if (given == null) {
            throw Words.notInDialect("DMS", "data and metadata");
        }
        JsonObject metadata = new JsonObject(given);
        String table = metadata.text("table-name");
        long committed = Words.time(metadata, "commit-timestamp");
        return new Heading(
                TableNames.of(metadata.text("schema-name"), table),
                table.startsWith(OWN_TABLES) ? null : actionOf(metadata),
                definedKey(message),
                null,
                committed > 0 ? committed : Words.time(metadata, "timestamp"));
    }

    /** The before image is a field that the user names, or columns that a transformation rule adds to the row. */
    @Override
    public List<RowImages> rows(JsonObject message, Action action, StructType columns) throws IOException {
        Document data = RowImages.required(message, "data");
        Document image = null;
        for (Member member : message.members()) {
            if (member.isObject()
                    && !member.name().equalsIgnoreCase("data")
                    && !member.name().equalsIgnoreCase("metadata")) {
                image = member.value();
            }
        }
        JsonObject row = new JsonObject(data);
        List<Member> values = new ArrayList<>();
        List<Member> old = new ArrayList<>();
        for (Member member : row.members()) {
            Member bare = member.name().startsWith(BEFORE_PREFIX) ? member.withoutPrefix(BEFORE_PREFIX) : null;
            // A column that has become null is left out, and only its old value is there.
            if (bare != null && (row.has(bare.name()) || FieldNames.indexOf(columns, bare.name()) >= 0)) {
                old.add(bare);
            } else {
                values.add(member);
            }
        }
        return List.of(
                old.isEmpty()
                        ? new RowImages(data, image)
                        : new RowImages(JsonObject.compose(values), JsonObject.compose(old)));
    }

    private static @Nullable Action actionOf(JsonObject metadata) throws IOException {
        String operation = metadata.text("operation");
        if (metadata.text("record-type").equals("control")) {
            return operation.startsWith("truncate") ? Action.TRUNCATE : null;
        }
        return switch (operation) {
            case "load" -> Action.SNAPSHOT;
            case "insert" -> Action.INSERT;
            case "update" -> Action.UPDATE;
            case "delete" -> Action.DELETE;
            default -> throw Words.unknown("metadata.operation", operation, "load, insert, update and delete");
        };
    }

    private static List<String> definedKey(JsonObject message) throws IOException {
        Document control = message.object("control");
        Document definition = control == null ? null : new JsonObject(control).object("table-def");
        return definition == null ? List.of() : new JsonObject(definition).texts("primary-key");
    }
}
