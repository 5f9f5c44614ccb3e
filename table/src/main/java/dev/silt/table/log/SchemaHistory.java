package dev.silt.table.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.core.error.UserError;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** Carries the field metadata of a table's schema over to its next schema, and records the types that widened. */
final class SchemaHistory {
    private static final String TYPE_CHANGES = "delta.typeChanges";
    private static final List<DataType> INTEGERS =
            List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

    private final boolean replacing;
    private boolean widened;

    private SchemaHistory(boolean replacing) {
        this.replacing = replacing;
    }

    /**
     * Edits {@code next} in place.
     *
     * @param replacing no old file stays, so any change is allowed and none is recorded
     * @return whether a type widened
     */
    static boolean carryOver(JsonNode previous, JsonNode next, Map<String, String> renamed, boolean replacing) {
        SchemaHistory history = new SchemaHistory(replacing);
        history.fields(previous, next, renamed, "");
        return history.widened;
    }

    private void fields(JsonNode previous, JsonNode next, Map<String, String> renamed, String parent) {
        Map<String, JsonNode> nextFields = SchemaJson.fieldsByName(next, Map.of());
        SchemaJson.fieldsByName(previous, renamed).forEach((name, old) -> {
            String column = SchemaJson.child(parent, name);
            JsonNode field = nextFields.get(name);
            if (field != null) {
                ObjectNode metadata = field.withObjectProperty("metadata");
                old.path("metadata").forEachEntry((key, value) -> metadata.putIfAbsent(key, value.deepCopy()));
                if (replacing) {
                    metadata.remove(TYPE_CHANGES);
                }
                type(old.path("type"), field.path("type"), column, "", metadata);
            } else if (!replacing) {
                throw refusal("Column `" + column + "` cannot be dropped from the table");
            }
        });
    }

    /** @param fieldPath the way from the nearest field through arrays and maps, as the protocol spells it */
    private void type(JsonNode previous, JsonNode next, String column, String fieldPath, ObjectNode metadata) {
        if (previous.isObject() && previous.path("type").equals(next.path("type"))) {
            fields(previous, next, Map.of(), column);
            for (String part : List.of("element", "key", "value")) {
                if (previous.has(part + "Type")) {
                    type(
                            previous.path(part + "Type"),
                            next.path(part + "Type"),
                            column,
                            SchemaJson.child(fieldPath, part),
                            metadata);
                }
            }
            return;
        }
        DataType from = SchemaJson.parse(previous, column);
        DataType to = SchemaJson.parse(next, column);
        if (replacing || from.equals(to)) {
            return;
        }
        if (!widens(from, to)) {
            throw refusal("Column `%s` cannot change from %s to %s"
                    .formatted(column, from.simpleString(), to.simpleString()));
        }
        ObjectNode change = metadata.withArrayProperty(TYPE_CHANGES)
                .addObject()
                .put("fromType", from.typeName())
                .put("toType", to.typeName());
        if (!fieldPath.isEmpty()) {
            change.put("fieldPath", fieldPath);
        }
        widened = true;
    }

    /** The changes that the protocol allows. */
    private static boolean widens(DataType from, DataType to) {
        int rank = INTEGERS.indexOf(from);
        boolean isLong = from.equals(DataTypes.LongType);
        if (to instanceof DecimalType wide) {
            DataType exact = rank < 0 ? from : new DecimalType(isLong ? 20 : 10, 0);
            return exact instanceof DecimalType narrow
                    && wide.scale() >= narrow.scale()
                    && wide.precision() - wide.scale() >= narrow.precision() - narrow.scale();
        }
        if (to.equals(DataTypes.DoubleType)) {
            return from.equals(DataTypes.FloatType) || (rank >= 0 && !isLong);
        }
        return (rank >= 0 && INTEGERS.indexOf(to) > rank)
                || (from.equals(DataTypes.DateType) && to.equals(DataTypes.TimestampNTZType));
    }

    private static UserError refusal(String problem) {
        return new UserError(problem, "Keep the column as it is, or rebuild the table with --full-refresh.");
    }
}
