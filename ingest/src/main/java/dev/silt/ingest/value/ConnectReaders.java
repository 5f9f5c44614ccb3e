package dev.silt.ingest.value;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.ingest.json.Fields;
import dev.silt.ingest.json.Utf8;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Readers that decode by a Kafka Connect schema and convert exactly into a target type. */
final class ConnectReaders {
    private final boolean ignoresOthers;

    /** A field that the target lacks is ignored only when the user has chosen the target. */
    ConnectReaders(boolean declared) {
        this.ignoresOthers = declared;
    }

    StructReader struct(JsonNode schema, StructType target) {
        Map<String, JsonNode> fields = ConnectTypes.fieldsOf(schema);
        return new StructReader(target, ignoresOthers, field -> {
            JsonNode described = fields.get(Fields.fold(field.name()));
            return described == null
                    ? PlainReaders.of(field.dataType(), Typing.DECLARED)
                    : of(described, field.dataType());
        });
    }

    private ValueReader of(JsonNode schema, DataType target) {
        ConnectTypes.Count count = ConnectTypes.countOf(schema);
        if (count != null) {
            return count(count, target);
        }
        return switch (ConnectTypes.logicalName(schema)) {
            case ConnectTypes.DECIMAL -> decimal(ConnectTypes.scaleOf(schema), target);
            case ConnectTypes.VARIABLE_SCALE_DECIMAL -> new VariableScaleReader(target);
            case TextTypes.DATE, TextTypes.DATETIME -> PlainReaders.of(target, Typing.DECLARED_OVER_TEXT);
            case TextTypes.BYTES -> TextTypes.bytes(target);
            case TextTypes.ENUM, TextTypes.SET -> TextTypes.labels(schema, target);
            default -> physical(schema, target);
        };
    }

    private ValueReader physical(JsonNode schema, DataType target) {
        String type = schema.path("type").asText();
        if (type.equals("struct") && target instanceof StructType struct) {
            return struct(schema, struct);
        }
        if (type.equals("array") && target instanceof ArrayType array) {
            return Containers.array(of(schema.path("items"), array.elementType()));
        }
        if (type.equals("map") && target instanceof MapType map) {
            return Containers.map(of(schema.path("keys"), map.keyType()), of(schema.path("values"), map.valueType()));
        }
        if (type.equals("bytes") && !(target instanceof BinaryType)) {
            return parser -> convert(PlainReaders.bytes(parser), target);
        }
        if (type.equals("string") && target instanceof BinaryType) {
            return parser -> Utf8.requireUnicode(Misfit.textOf(parser)).getBytes(StandardCharsets.UTF_8);
        }
        return PlainReaders.of(target, Typing.DECLARED);
    }

    static Object convert(byte[] bytes, DataType target) {
        if (target instanceof BinaryType) {
            return bytes;
        }
        Misfit.require(target instanceof StringType && Utf8.isValid(bytes, 0, bytes.length));
        return UTF8String.fromBytes(bytes);
    }

    /** The converter's {@code decimal.format} makes it either base64 or a number. */
    private static ValueReader decimal(int scale, DataType target) {
        return parser -> {
            BigDecimal number = parser.currentToken().isNumeric()
                    ? Numbers.exact(parser, Typing.DECLARED)
                    : Numbers.unscaled(PlainReaders.bytes(parser), scale);
            return Numbers.convert(number, target);
        };
    }

    /** A date or timestamp that is declared a number keeps the count that was sent. */
    private static ValueReader count(ConnectTypes.Count count, DataType target) {
        boolean timeOfDay = !Times.isTemporal(count.type());
        if (!timeOfDay && Numbers.isNumeric(target)) {
            return Numbers.reader(target, Typing.DECLARED);
        }
        return parser -> {
            long micros = Times.ofCount(Numbers.wholeNumber(parser, Typing.DECLARED), count.unit());
            if (timeOfDay) {
                return Numbers.convert(BigDecimal.valueOf(micros), target);
            }
            if (Times.isTemporal(target)) {
                return Times.convert(micros, target);
            }
            Misfit.require(target instanceof StringType);
            DateTimeFormatter iso = count.type() instanceof DateType
                    ? DateTimeFormatter.ISO_LOCAL_DATE
                    : DateTimeFormatter.ISO_LOCAL_DATE_TIME;
            return UTF8String.fromString(
                    iso.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC)));
        };
    }
}
