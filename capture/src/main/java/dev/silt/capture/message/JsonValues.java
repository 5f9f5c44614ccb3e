package dev.silt.capture.message;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * Writes Connect values as JsonConverter does with {@code replace.null.with.default=false}, but straight to bytes: its
 * tree of nodes costs more than the rest of capture.
 */
final class JsonValues {

    /** Writes the values of one schema. */
    @FunctionalInterface
    interface Writer {
        void writeGiven(JsonGenerator out, Object value) throws IOException;

        default void write(JsonGenerator out, @Nullable Object value) throws IOException {
            if (value == null) {
                out.writeNull();
            } else if (value instanceof String text) {
                writeText(out, text);
            } else {
                writeGiven(out, value);
            }
        }

        /** In a field of another type it is a value that the type cannot hold, which the reader refuses. */
        default void writeText(JsonGenerator out, String text) throws IOException {
            out.writeString(text);
        }
    }

    /** Text such as "Infinity" would pass for base64, so it is put in brackets. */
    @FunctionalInterface
    private interface BytesWriter extends Writer {
        @Override
        default void writeText(JsonGenerator out, String text) throws IOException {
            out.writeString("(" + text + ")");
        }
    }

    private JsonValues() {}

    static Writer of(Schema schema) {
        return switch (Objects.toString(schema.name(), "")) {
            case org.apache.kafka.connect.data.Decimal.LOGICAL_NAME ->
                (BytesWriter) (out, value) ->
                        out.writeBinary(org.apache.kafka.connect.data.Decimal.fromLogical(schema, (BigDecimal) value));
            case Date.LOGICAL_NAME -> (out, value) -> out.writeNumber(Date.fromLogical(schema, (java.util.Date) value));
            case Time.LOGICAL_NAME -> (out, value) -> out.writeNumber(Time.fromLogical(schema, (java.util.Date) value));
            case Timestamp.LOGICAL_NAME ->
                (out, value) -> out.writeNumber(Timestamp.fromLogical(schema, (java.util.Date) value));
            default -> physical(schema);
        };
    }

    /** A null stays null, whatever the field's default. */
    static @Nullable Object valueOf(Struct struct, Field field) {
        return field.schema().defaultValue() == null ? struct.get(field) : struct.getWithoutDefault(field.name());
    }

    private static Writer physical(Schema schema) {
        return switch (schema.type()) {
            case INT8, INT16, INT32, INT64 -> (out, value) -> out.writeNumber(((Number) value).longValue());
            case FLOAT32 -> (out, value) -> out.writeNumber((Float) value);
            case FLOAT64 -> (out, value) -> out.writeNumber((Double) value);
            case BOOLEAN -> (out, value) -> out.writeBoolean((Boolean) value);
            case STRING -> (out, value) -> out.writeString(value.toString());
            case BYTES ->
                (BytesWriter) (out, value) ->
                        out.writeBinary(value instanceof ByteBuffer buffer ? Utils.toArray(buffer) : (byte[]) value);
            case ARRAY -> array(of(schema.valueSchema()));
            case MAP ->
                schema.keySchema().type() == Schema.Type.STRING
                        ? object(of(schema.valueSchema()))
                        : pairs(of(schema.keySchema()), of(schema.valueSchema()));
            case STRUCT -> struct(schema);
        };
    }

    private static Writer array(Writer elements) {
        return (out, value) -> {
            out.writeStartArray();
            for (Object element : (List<?>) value) {
                elements.write(out, element);
            }
            out.writeEndArray();
        };
    }

    private static Writer object(Writer values) {
        return (out, value) -> {
            out.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                out.writeFieldName((String) entry.getKey());
                values.write(out, entry.getValue());
            }
            out.writeEndObject();
        };
    }

    private static Writer pairs(Writer keys, Writer values) {
        return (out, value) -> {
            out.writeStartArray();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                out.writeStartArray();
                keys.write(out, entry.getKey());
                values.write(out, entry.getValue());
                out.writeEndArray();
            }
            out.writeEndArray();
        };
    }

    private static Writer struct(Schema schema) {
        Field[] fields = schema.fields().toArray(Field[]::new);
        SerializableString[] names = Arrays.stream(fields)
                .map(field -> new SerializedString(field.name()))
                .toArray(SerializableString[]::new);
        Writer[] writers =
                Arrays.stream(fields).map(field -> of(field.schema())).toArray(Writer[]::new);
        return (out, value) -> {
            out.writeStartObject();
            for (int i = 0; i < fields.length; i++) {
                out.writeFieldName(names[i]);
                writers[i].write(out, valueOf((Struct) value, fields[i]));
            }
            out.writeEndObject();
        };
    }
}
