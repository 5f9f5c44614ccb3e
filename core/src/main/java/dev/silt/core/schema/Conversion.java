package dev.silt.core.schema;

import static org.apache.spark.sql.catalyst.util.DateTimeConstants.MICROS_PER_DAY;

import dev.silt.core.error.UserError;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns Catalyst values of one type into another without loss. Struct fields go by name: missing ones become null and
 * extra ones are dropped. A value that does not fit throws an {@link ArithmeticException}.
 */
public final class Conversion {
    private static final Conversion IDENTITY = new Conversion(value -> value);

    private final UnaryOperator<Object> ofPresentValue;

    private Conversion(UnaryOperator<Object> ofPresentValue) {
        this.ofPresentValue = ofPresentValue;
    }

    /** Throws a {@link UserError} if no value of the one type could be a value of the other. */
    public static Conversion of(DataType from, DataType to) {
        ValueKind source = ValueKind.of(from);
        ValueKind target = ValueKind.of(to);
        if (source == ValueKind.NULL) {
            // Not the identity, so that nobody reads the source as if it had the target's layout.
            return new Conversion(value -> value);
        }
        if (source.isNumber() && target.isNumber()) {
            return from.equals(to) ? IDENTITY : new Conversion(ExactNumbers.converter(from, to));
        }
        if (source == ValueKind.DATE && target == ValueKind.TIMESTAMP_NTZ) {
            return new Conversion(days -> Math.multiplyExact(MICROS_PER_DAY, (int) days));
        }
        if (source != target) {
            throw new UserError(
                    "Values of type " + from.sql() + " cannot become " + to.sql(), "Cast them to a matching type.");
        }
        return switch (source) {
            case STRUCT -> ofStruct((StructType) from, (StructType) to);
            case ARRAY -> ofArray(((ArrayType) from).elementType(), ((ArrayType) to).elementType());
            case MAP -> ofMap((MapType) from, (MapType) to);
            default -> IDENTITY;
        };
    }

    /** Whether values of both types are laid out alike, so that they need no conversion. */
    public boolean isIdentity() {
        return this == IDENTITY;
    }

    public @Nullable Object apply(@Nullable Object value) {
        return value == null || isIdentity() ? value : ofPresentValue.apply(value);
    }

    private static Conversion ofStruct(StructType from, StructType to) {
        StructField[] sources = from.fields();
        int[] ordinals = new int[to.size()];
        Conversion[] fields = new Conversion[ordinals.length];
        boolean identity = sources.length == ordinals.length;
        for (int i = 0; i < ordinals.length; i++) {
            StructField target = to.fields()[i];
            ordinals[i] = FieldNames.indexOf(from, target.name());
            fields[i] = ordinals[i] < 0 ? IDENTITY : of(sources[ordinals[i]].dataType(), target.dataType());
            identity &= ordinals[i] == i && fields[i].isIdentity();
        }
        if (identity) {
            return IDENTITY;
        }
        return new Conversion(value -> {
            InternalRow row = (InternalRow) value;
            Object[] values = new Object[ordinals.length];
            for (int i = 0; i < values.length; i++) {
                int ordinal = ordinals[i];
                if (ordinal >= 0 && !row.isNullAt(ordinal)) {
                    values[i] = fields[i].apply(row.get(ordinal, sources[ordinal].dataType()));
                }
            }
            return new GenericInternalRow(values);
        });
    }

    private static Conversion ofArray(DataType fromElement, DataType toElement) {
        Conversion element = of(fromElement, toElement);
        if (element.isIdentity()) {
            return IDENTITY;
        }
        return new Conversion(value -> {
            ArrayData array = (ArrayData) value;
            Object[] values = new Object[array.numElements()];
            for (int i = 0; i < values.length; i++) {
                values[i] = array.isNullAt(i) ? null : element.apply(array.get(i, fromElement));
            }
            return new GenericArrayData(values);
        });
    }

    private static Conversion ofMap(MapType from, MapType to) {
        Conversion keys = ofArray(from.keyType(), to.keyType());
        Conversion values = ofArray(from.valueType(), to.valueType());
        if (keys.isIdentity() && values.isIdentity()) {
            return IDENTITY;
        }
        return new Conversion(value -> {
            MapData map = (MapData) value;
            return new ArrayBasedMapData(
                    (ArrayData) keys.apply(map.keyArray()), (ArrayData) values.apply(map.valueArray()));
        });
    }
}
