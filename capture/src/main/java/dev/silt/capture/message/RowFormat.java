package dev.silt.capture.message;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.silt.ingest.captured.CapturedSchema;
import dev.silt.spec.model.Mask;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.jspecify.annotations.Nullable;

/** How the rows of one table and schema are written, masks applied. One thread uses it. */
public final class RowFormat {
    public static final String PLACEHOLDER = "__debezium_unavailable_value";

    private record Column(
            Field field,
            SerializableString name,
            JsonValues.Writer writer,
            @Nullable Object placeholder) {}

    private final Field[] fields;
    private final Column[] columns;
    private final Column[] keyColumns;
    private final Predicate<Object> isUnsent;
    private final byte[] description;
    private final String id;

    /** Throws a {@link UserError} if a mask drops a part of the key. */
    public RowFormat(Schema row, List<String> key, Masks masks, Predicate<Object> isUnsent) {
        masks.checkKey(key);
        this.isUnsent = isUnsent;
        fields = row.fields().toArray(Field[]::new);
        ObjectNode described = JsonNodeFactory.instance.objectNode().put("type", "struct");
        ArrayNode describedFields = described.putArray("fields");
        Map<String, Column> kept = new LinkedHashMap<>();
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of(), false);
            for (Field field : fields) {
                Mask.Action mask = masks.of(field.name()).orElse(null);
                if (mask != Mask.Action.DROP) {
                    JsonValues.Writer plain = JsonValues.of(field.schema());
                    Schema written = mask == null ? field.schema() : Schema.OPTIONAL_STRING_SCHEMA;
                    kept.put(
                            field.name(),
                            new Column(
                                    field,
                                    new SerializedString(field.name()),
                                    mask == null ? plain : hashing(plain, masks),
                                    placeholderOf(written)));
                    ObjectNode schema = converter.asJsonSchema(written).deepCopy();
                    schema.remove("default");
                    describedFields.add(schema.put("optional", true).put("field", field.name()));
                }
            }
        }
        columns = kept.values().toArray(Column[]::new);
        keyColumns = key.stream().map(kept::get).toArray(Column[]::new);
        description = StoredJson.write(new CapturedSchema(CapturedSchema.FORMAT, key, described));
        id = Hashing.sha256().hashBytes(description).toString().substring(0, 16);
    }

    public static List<String> namesOf(Schema struct) {
        return struct.fields().stream().map(Field::name).toList();
    }

    public String id() {
        return id;
    }

    /** What the schema topic holds under the id. */
    public byte[] description() {
        return description;
    }

    public int width() {
        return fields.length;
    }

    boolean hasKey() {
        return keyColumns.length > 0;
    }

    @Nullable
    Object @Nullable [] valuesOf(@Nullable Struct row) {
        if (row == null) {
            return null;
        }
        @Nullable Object[] values = new Object[fields.length];
        for (int i = 0; i < fields.length; i++) {
            values[i] = JsonValues.valueOf(row, fields[i]);
        }
        return values;
    }

    @Nullable
    Object[] withKey(@Nullable Object[] values, Struct key) {
        @Nullable Object[] changed = values.clone();
        for (Column column : keyColumns) {
            if (key.schema().field(column.field().name()) != null) {
                changed[column.field().index()] =
                        key.getWithoutDefault(column.field().name());
            }
        }
        return changed;
    }

    void writeRow(JsonGenerator out, @Nullable Object @Nullable [] values) throws IOException {
        write(out, columns, values);
    }

    void writeKey(JsonGenerator out, @Nullable Object[] values) throws IOException {
        write(out, keyColumns, values);
    }

    /** The ordinals of the written columns that hold a placeholder, with commas between. */
    String unsentOf(@Nullable Object[] values) {
        String ordinals = "";
        for (int i = 0; i < columns.length; i++) {
            Object value = values[columns[i].field().index()];
            if (value != null && isUnsent.test(value)) {
                ordinals += (ordinals.isEmpty() ? "" : ",") + i;
            }
        }
        return ordinals;
    }

    private void write(JsonGenerator out, Column[] chosen, @Nullable Object @Nullable [] values) throws IOException {
        if (values == null) {
            out.writeNull();
            return;
        }
        out.writeStartObject();
        for (Column column : chosen) {
            out.writeFieldName(column.name());
            Object value = values[column.field().index()];
            if (value == null || !isUnsent.test(value)) {
                column.writer().write(out, value);
            } else {
                out.writeObject(column.placeholder());
            }
        }
        out.writeEndObject();
    }

    /** Debezium's, for the types that have one. A header names the unsent columns of every type. */
    private static @Nullable Object placeholderOf(Schema schema) {
        return switch (schema.type()) {
            case STRING -> schema.name() != null && schema.name().startsWith("io.debezium.time") ? null : PLACEHOLDER;
            case BYTES -> schema.name() == null ? PLACEHOLDER.getBytes(StandardCharsets.UTF_8) : null;
            default -> null;
        };
    }

    private static JsonValues.Writer hashing(JsonValues.Writer plain, Masks masks) {
        JsonBuffer buffer = new JsonBuffer();
        return new JsonValues.Writer() {
            @Override
            public void writeText(JsonGenerator out, String text) throws IOException {
                out.writeString(masks.hash(text));
            }

            @Override
            public void writeGiven(JsonGenerator out, Object value) throws IOException {
                writeText(out, textOf(value));
            }

            /** A number's text does not depend on its column's scale. */
            private String textOf(Object value) {
                if (value instanceof BigDecimal number) {
                    return number.stripTrailingZeros().toPlainString();
                }
                return new String(buffer.write(out -> plain.write(out, value)), StandardCharsets.UTF_8);
            }
        };
    }
}
