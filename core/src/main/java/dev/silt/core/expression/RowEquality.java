package dev.silt.core.expression;

import dev.silt.core.schema.ValueKind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Compares some columns of two rows as SQL's {@code <=>} does, and maps whatever the order of their entries. */
public final class RowEquality {
    private final int[] ordinals;
    private final ValueEquality[] columns;

    private RowEquality(StructType schema, IntStream ordinals) {
        this.ordinals = ordinals.toArray();
        this.columns = new ValueEquality[this.ordinals.length];
        Arrays.setAll(columns, i -> equalityOf(schema.fields()[this.ordinals[i]].dataType()));
    }

    public static RowEquality on(StructType schema, BitSet columns) {
        return new RowEquality(schema, columns.stream());
    }

    public boolean test(InternalRow left, InternalRow right) {
        for (int i = 0; i < ordinals.length; i++) {
            if (!columns[i].testNullable(left, ordinals[i], right, ordinals[i])) {
                return false;
            }
        }
        return true;
    }

    private static ValueEquality equalityOf(DataType type) {
        return switch (ValueKind.of(type)) {
            case NULL -> (left, i, right, j) -> true;
            case BOOLEAN -> (left, i, right, j) -> left.getBoolean(i) == right.getBoolean(j);
            case BYTE -> (left, i, right, j) -> left.getByte(i) == right.getByte(j);
            case SHORT -> (left, i, right, j) -> left.getShort(i) == right.getShort(j);
            case INT, DATE -> (left, i, right, j) -> left.getInt(i) == right.getInt(j);
            case LONG, TIMESTAMP, TIMESTAMP_NTZ -> (left, i, right, j) -> left.getLong(i) == right.getLong(j);
            case FLOAT -> (left, i, right, j) -> sameNumber(left.getFloat(i), right.getFloat(j));
            case DOUBLE -> (left, i, right, j) -> sameNumber(left.getDouble(i), right.getDouble(j));
            case DECIMAL -> (left, i, right, j) -> left.get(i, type).equals(right.get(j, type));
            case STRING -> (left, i, right, j) -> left.getUTF8String(i).equals(right.getUTF8String(j));
            case BINARY -> (left, i, right, j) -> Arrays.equals(left.getBinary(i), right.getBinary(j));
            case STRUCT -> {
                int size = ((StructType) type).size();
                RowEquality fields = new RowEquality((StructType) type, IntStream.range(0, size));
                yield (left, i, right, j) -> fields.test(left.getStruct(i, size), right.getStruct(j, size));
            }
            case ARRAY -> {
                ValueEquality elements = equalityOf(((ArrayType) type).elementType());
                yield (left, i, right, j) -> sameArray(elements, left.getArray(i), right.getArray(j));
            }
            case MAP -> {
                ValueEquality keys = equalityOf(((MapType) type).keyType());
                ValueEquality values = equalityOf(((MapType) type).valueType());
                yield (left, i, right, j) -> sameMap(keys, values, left.getMap(i), right.getMap(j));
            }
        };
    }

    private static boolean sameNumber(double left, double right) {
        return left == right || (Double.isNaN(left) && Double.isNaN(right));
    }

    private static boolean sameArray(ValueEquality elements, ArrayData left, ArrayData right) {
        return left.numElements() == right.numElements()
                && IntStream.range(0, left.numElements()).allMatch(i -> elements.testNullable(left, i, right, i));
    }

    private static boolean sameMap(ValueEquality keys, ValueEquality values, MapData left, MapData right) {
        int size = left.numElements();
        if (size != right.numElements()) {
            return false;
        }
        BitSet matched = new BitSet();
        for (int i = 0; i < size; i++) {
            // Skipping the entries already matched makes this linear for maps in the same order.
            int j = matched.nextClearBit(0);
            while (j < size && !keys.testNullable(left.keyArray(), i, right.keyArray(), j)) {
                j = matched.nextClearBit(j + 1);
            }
            if (j == size || !values.testNullable(left.valueArray(), i, right.valueArray(), j)) {
                return false;
            }
            matched.set(j);
        }
        return true;
    }

    private interface ValueEquality {
        boolean test(SpecializedGetters left, int i, SpecializedGetters right, int j);

        default boolean testNullable(SpecializedGetters left, int i, SpecializedGetters right, int j) {
            boolean leftIsNull = left.isNullAt(i);
            return leftIsNull == right.isNullAt(j) && (leftIsNull || test(left, i, right, j));
        }
    }
}
