package dev.silt.ingest.value;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.Fields;
import dev.silt.ingest.json.Utf8;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The Spark type of each Kafka Connect schema. */
final class ConnectTypes {
    static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
    static final String VARIABLE_SCALE_DECIMAL = "io.debezium.data.VariableScaleDecimal";

    /** A logical type that counts units of time. A time of day becomes a number of microseconds. */
    record Count(TimeUnit unit, DataType type) {}

    private static final Map<String, Count> COUNTS = Map.of(
            "org.apache.kafka.connect.data.Date", new Count(TimeUnit.DAYS, DataTypes.DateType),
            "org.apache.kafka.connect.data.Timestamp", new Count(TimeUnit.MILLISECONDS, DataTypes.TimestampNTZType),
            "org.apache.kafka.connect.data.Time", new Count(TimeUnit.MILLISECONDS, DataTypes.LongType),
            "io.debezium.time.Date", new Count(TimeUnit.DAYS, DataTypes.DateType),
            "io.debezium.time.Timestamp", new Count(TimeUnit.MILLISECONDS, DataTypes.TimestampNTZType),
            "io.debezium.time.MicroTimestamp", new Count(TimeUnit.MICROSECONDS, DataTypes.TimestampNTZType),
            "io.debezium.time.NanoTimestamp", new Count(TimeUnit.NANOSECONDS, DataTypes.TimestampNTZType),
            "io.debezium.time.Time", new Count(TimeUnit.MILLISECONDS, DataTypes.LongType),
            "io.debezium.time.MicroTime", new Count(TimeUnit.MICROSECONDS, DataTypes.LongType),
            "io.debezium.time.NanoTime", new Count(TimeUnit.NANOSECONDS, DataTypes.LongType));

    private ConnectTypes() {}

    static StructType struct(JsonNode schema) {
        return new StructType(fieldsOf(schema).values().stream()
                .map(field -> DataTypes.createStructField(field.path("field").asText(), of(field), true))
                .toArray(StructField[]::new));
    }

    /** A struct's fields in order, by their folded names. */
    static Map<String, JsonNode> fieldsOf(JsonNode schema) {
        Map<String, JsonNode> fields = new LinkedHashMap<>();
        for (JsonNode field : schema.path("fields")) {
            String name = Utf8.requireUnicode(field.path("field").asText());
            if (name.isEmpty()) {
                throw new BadMessage("the message's schema has a field without a name");
            }
            if (fields.put(Fields.fold(name), field) != null) {
                throw new BadMessage(name, "occurs twice in the schema (names that differ only by case are one)");
            }
        }
        return fields;
    }

    static String logicalName(JsonNode schema) {
        return schema.path("name").asText();
    }

    static @Nullable Count countOf(JsonNode schema) {
        return COUNTS.get(logicalName(schema));
    }

    static int scaleOf(JsonNode decimal) {
        int scale = decimal.path("parameters").path("scale").asInt(Integer.MIN_VALUE);
        if (scale == Integer.MIN_VALUE) {
            throw new BadMessage("the message's schema has a decimal without a scale");
        }
        return scale;
    }

    private static DataType of(JsonNode schema) {
        Count count = countOf(schema);
        if (count != null) {
            return count.type();
        }
        return switch (logicalName(schema)) {
            case DECIMAL, TextTypes.DECIMAL -> decimal(schema);
            case TextTypes.BYTES -> DataTypes.BinaryType;
            case VARIABLE_SCALE_DECIMAL -> DataTypes.StringType;
            case "io.debezium.time.ZonedTimestamp" -> DataTypes.TimestampType;
            case "io.debezium.time.IsoTimestamp", TextTypes.DATETIME -> DataTypes.TimestampNTZType;
            case "io.debezium.time.IsoDate", TextTypes.DATE -> DataTypes.DateType;
            default -> physical(schema);
        };
    }

    private static DataType physical(JsonNode schema) {
        String type = schema.path("type").asText();
        return switch (type) {
            case "boolean" -> DataTypes.BooleanType;
            case "int8" -> DataTypes.ByteType;
            case "int16" -> DataTypes.ShortType;
            case "int32" -> DataTypes.IntegerType;
            case "int64" -> DataTypes.LongType;
            case "float", "float32" -> DataTypes.FloatType;
            case "double", "float64" -> DataTypes.DoubleType;
            case "string" -> DataTypes.StringType;
            case "bytes" -> DataTypes.BinaryType;
            case "array" -> DataTypes.createArrayType(of(schema.path("items")));
            case "map" -> DataTypes.createMapType(of(schema.path("keys")), of(schema.path("values")));
            case "struct" -> struct(schema);
            default ->
                throw new BadMessage("the message's schema has the unknown type \"" + BadMessage.excerpt(type) + "\"");
        };
    }

    /** One that is too wide for Delta is kept as text. */
    private static DataType decimal(JsonNode schema) {
        int widest = DecimalType.MAX_PRECISION();
        int scale = scaleOf(schema);
        int stated = schema.path("parameters").path("connect.decimal.precision").asInt(0);
        long precision = Math.max(scale, stated > 0 ? (long) stated - Math.min(scale, 0) : widest);
        return precision > widest ? DataTypes.StringType : new DecimalType((int) precision, Math.max(scale, 0));
    }
}
