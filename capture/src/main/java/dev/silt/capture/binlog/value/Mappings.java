package dev.silt.capture.binlog.value;

import io.debezium.data.EnumSet;
import io.debezium.data.Json;
import io.debezium.data.Uuid;
import io.debezium.data.geometry.Geometry;
import io.debezium.data.vector.FloatVector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.LongFunction;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** The mapping of each type. Every field is optional and has no default, so that a null stays one. */
public final class Mappings {
    private static final String PLAIN = "%s";
    private static final String STORED = "CAST(%s AS BINARY)";

    /** The server rounds the text of a FLOAT, and of a DOUBLE that has a scale, but not that of their product. */
    private static final String UNROUNDED = "%s * 1e0";

    private Mappings() {}

    public static Mapping of(ValueType type) {
        return switch (type.kind()) {
            case INTEGER -> integer(type);
            case DECIMAL ->
                new Mapping(decimal(type.size(), type.scale()), PLAIN, ResultSet::getBigDecimal, value -> value);
            case FLOAT ->
                new Mapping(
                        Schema.OPTIONAL_FLOAT32_SCHEMA,
                        UNROUNDED,
                        Mapping.nullable((row, column) -> (float) row.getDouble(column)),
                        value -> value);
            case DOUBLE ->
                new Mapping(
                        Schema.OPTIONAL_FLOAT64_SCHEMA,
                        UNROUNDED,
                        Mapping.nullable(ResultSet::getDouble),
                        value -> value);
            case BIT -> bits(type.size());
            case DATE -> Temporals.date();
            case DATETIME -> Temporals.dateTime();
            case TIMESTAMP -> Temporals.timestamp();
            case TIME -> Temporals.time();
            case YEAR -> Temporals.year();
            case CHAR, TEXT -> Mapping.ofBytes(Schema.OPTIONAL_STRING_SCHEMA, PLAIN, Charsets.decoder(type.charset()));
            case BINARY -> Mapping.ofBytes(Schema.OPTIONAL_BYTES_SCHEMA, PLAIN, bytes -> padded(bytes, type));
            case BLOB -> Mapping.ofBytes(Schema.OPTIONAL_BYTES_SCHEMA, PLAIN, bytes -> bytes);
            case ENUM -> numbered(io.debezium.data.Enum.builder(type.labels()), number -> label(type.labels(), number));
            case SET -> numbered(EnumSet.builder(type.labels()), bits -> members(type.labels(), bits));
            case JSON ->
                new Mapping(
                        optional(Json.builder()),
                        PLAIN,
                        Mapping.bytes(text -> new String(text, StandardCharsets.UTF_8)),
                        value -> JsonText.of((byte[]) value));
            case GEOMETRY -> geometry();
            case VECTOR -> Mapping.ofBytes(optional(FloatVector.builder()), STORED, Mappings::floats);
            case UUID -> Mapping.ofBytes(optional(Uuid.builder()), STORED, bytes -> uuid(padded(bytes, type)));
            case INET ->
                Mapping.ofBytes(Schema.OPTIONAL_STRING_SCHEMA, STORED, bytes -> AddressText.of(padded(bytes, type)));
            case UNKNOWN -> throw new IllegalArgumentException("A column of an unknown type is an obstacle");
        };
    }

    static Schema optional(SchemaBuilder schema) {
        return schema.optional().build();
    }

    /** The log holds every integer as signed. */
    private static Mapping integer(ValueType type) {
        if (type.unsigned() && type.size() == Long.BYTES) {
            return new Mapping(decimal(20, 0), PLAIN, ResultSet::getBigDecimal, value -> unsigned((Long) value));
        }
        long mask = type.unsigned() ? (1L << (Byte.SIZE * type.size())) - 1 : -1;
        int bytes = type.unsigned() ? type.size() + 1 : type.size();
        if (bytes <= Short.BYTES) {
            return whole(Schema.OPTIONAL_INT16_SCHEMA, number -> (short) (number & mask));
        }
        return bytes <= Integer.BYTES
                ? whole(Schema.OPTIONAL_INT32_SCHEMA, number -> (int) (number & mask))
                : whole(Schema.OPTIONAL_INT64_SCHEMA, number -> number & mask);
    }

    private static Mapping whole(Schema schema, LongFunction<Object> convert) {
        return new Mapping(
                schema,
                PLAIN,
                Mapping.nullable((row, column) -> convert.apply(row.getLong(column))),
                value -> convert.apply(((Number) value).longValue()));
    }

    private static Mapping bits(int size) {
        if (size == 1) {
            return numbered(SchemaBuilder.bool(), bits -> bits != 0);
        }
        return size < Long.SIZE
                ? numbered(SchemaBuilder.int64(), bits -> bits)
                : numbered(decimalBuilder(20, 0), Mappings::unsigned);
    }

    /** For a column that stores a number of up to 64 bits, but is shown otherwise. */
    private static Mapping numbered(SchemaBuilder schema, LongFunction<Object> convert) {
        return new Mapping(
                optional(schema),
                "CAST(%s AS SIGNED)",
                Mapping.nullable((row, column) -> convert.apply(row.getLong(column))),
                value -> convert.apply(
                        value instanceof BitSet bits
                                ? Arrays.copyOf(bits.toLongArray(), 1)[0]
                                : ((Number) value).longValue()));
    }

    private static BigDecimal unsigned(long bits) {
        return bits >= 0 ? BigDecimal.valueOf(bits) : new BigDecimal(Long.toUnsignedString(bits));
    }

    private static Schema decimal(int precision, int scale) {
        return optional(decimalBuilder(precision, scale));
    }

    private static SchemaBuilder decimalBuilder(int precision, int scale) {
        return Decimal.builder(scale).parameter("connect.decimal.precision", Integer.toString(precision));
    }

    /** Zero is the empty string that the server stores for a value that it did not know. */
    private static String label(List<String> labels, long number) {
        return number < 1 || number > labels.size() ? "" : labels.get((int) number - 1);
    }

    private static String members(List<String> labels, long bits) {
        StringJoiner members = new StringJoiner(",");
        for (int index = 0; index < labels.size(); index++) {
            if ((bits >>> index & 1) != 0) {
                members.add(labels.get(index));
            }
        }
        return members.toString();
    }

    /** The log leaves trailing zeros out. */
    private static byte[] padded(byte[] bytes, ValueType type) {
        return bytes.length < type.size() ? Arrays.copyOf(bytes, type.size()) : bytes;
    }

    /** The server stores the SRID and then WKB. A NOT NULL column that was added to rows holds nothing at all. */
    private static Mapping geometry() {
        Schema schema = optional(SchemaBuilder.struct()
                .name(Geometry.LOGICAL_NAME)
                .field(Geometry.WKB_FIELD, Schema.BYTES_SCHEMA)
                .field(Geometry.SRID_FIELD, Schema.OPTIONAL_INT32_SCHEMA));
        return Mapping.ofBytes(
                schema,
                PLAIN,
                bytes -> bytes.length < Integer.BYTES
                        ? new Struct(schema).put(Geometry.WKB_FIELD, bytes)
                        : new Struct(schema)
                                .put(Geometry.WKB_FIELD, Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length))
                                .put(Geometry.SRID_FIELD, littleEndian(bytes).getInt()));
    }

    private static List<Float> floats(byte[] bytes) {
        ByteBuffer buffer = littleEndian(bytes);
        List<Float> floats = new ArrayList<>(bytes.length / Float.BYTES);
        while (buffer.remaining() >= Float.BYTES) {
            floats.add(buffer.getFloat());
        }
        return floats;
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static String uuid(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        return new UUID(buffer.getLong(), buffer.getLong()).toString();
    }
}
