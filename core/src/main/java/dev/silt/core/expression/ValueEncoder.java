package dev.silt.core.expression;

import dev.silt.core.schema.ValueKind;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeArrayWriter;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeWriter;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;

/**
 * Writes values of one type into a row or array in Spark's unsafe format. Nested values are written part by part and
 * never copied whole, so the bytes do not depend on how the source laid them out.
 */
final class ValueEncoder {
    private final ValueKind kind;
    private final UnsafeWriter out;
    private final int precision;
    private final int scale;
    /** A struct's fields, an array's element, or a map's key and value. */
    private final ValueEncoder[] parts;

    ValueEncoder(DataType type, UnsafeWriter out) {
        this.kind = ValueKind.of(type);
        this.out = out;
        this.precision = type instanceof DecimalType decimal ? decimal.precision() : 0;
        this.scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
        if (type instanceof StructType struct) {
            UnsafeRowWriter fields = new UnsafeRowWriter(out, struct.size());
            parts = new ValueEncoder[struct.size()];
            Arrays.setAll(parts, i -> new ValueEncoder(struct.fields()[i].dataType(), fields));
        } else if (type instanceof ArrayType array) {
            parts = new ValueEncoder[] {elementEncoder(array.elementType())};
        } else if (type instanceof MapType map) {
            parts = new ValueEncoder[] {elementEncoder(map.keyType()), elementEncoder(map.valueType())};
        } else {
            parts = new ValueEncoder[0];
        }
    }

    void write(SpecializedGetters source, int ordinal, int slot) {
        if (source.isNullAt(ordinal)) {
            writeNull(slot);
            return;
        }
        switch (kind) {
            case NULL -> writeNull(slot);
            case BOOLEAN -> out.write(slot, source.getBoolean(ordinal));
            case BYTE -> out.write(slot, source.getByte(ordinal));
            case SHORT -> out.write(slot, source.getShort(ordinal));
            case INT, DATE -> out.write(slot, source.getInt(ordinal));
            case LONG, TIMESTAMP, TIMESTAMP_NTZ -> out.write(slot, source.getLong(ordinal));
            case FLOAT -> out.write(slot, (float) canonical(source.getFloat(ordinal)));
            case DOUBLE -> out.write(slot, canonical(source.getDouble(ordinal)));
            case DECIMAL -> out.write(slot, source.getDecimal(ordinal, precision, scale), precision, scale);
            case STRING -> out.write(slot, source.getUTF8String(ordinal));
            case BINARY -> out.write(slot, source.getBinary(ordinal));
            case STRUCT, ARRAY, MAP -> writeNested(source, ordinal, slot);
        }
    }

    private static double canonical(double value) {
        return Double.isNaN(value) ? Double.NaN : value;
    }

    private void writeNull(int slot) {
        if (out instanceof UnsafeArrayWriter) {
            switch (elementBytes(kind)) {
                case 1 -> out.setNull1Bytes(slot);
                case 2 -> out.setNull2Bytes(slot);
                case 4 -> out.setNull4Bytes(slot);
                default -> out.setNull8Bytes(slot);
            }
        } else if (precision > Decimal.MAX_LONG_DIGITS()) {
            // A row reserves the room of a long decimal even when it is null.
            out.write(slot, (Decimal) null, precision, scale);
        } else {
            out.setNull8Bytes(slot);
        }
    }

    private void writeNested(SpecializedGetters source, int ordinal, int slot) {
        int start = out.cursor();
        if (kind == ValueKind.STRUCT) {
            writeFields(source.getStruct(ordinal, parts.length));
        } else if (kind == ValueKind.ARRAY) {
            parts[0].writeElements(source.getArray(ordinal));
        } else {
            // A map is the size of its keys, its keys, and its values.
            MapData map = source.getMap(ordinal);
            out.grow(Long.BYTES);
            out.increaseCursor(Long.BYTES);
            parts[0].writeElements(map.keyArray());
            Platform.putLong(out.getBuffer(), start, out.cursor() - start - Long.BYTES);
            parts[1].writeElements(map.valueArray());
        }
        out.setOffsetAndSizeFromPreviousCursor(slot, start);
    }

    private void writeFields(InternalRow struct) {
        if (parts.length > 0) {
            ((UnsafeRowWriter) parts[0].out).resetRowWriter();
        }
        for (int i = 0; i < parts.length; i++) {
            parts[i].write(struct, i, i);
        }
    }

    private void writeElements(ArrayData array) {
        int count = array.numElements();
        ((UnsafeArrayWriter) out).initialize(count);
        for (int i = 0; i < count; i++) {
            write(array, i, i);
        }
    }

    private ValueEncoder elementEncoder(DataType type) {
        return new ValueEncoder(type, new UnsafeArrayWriter(out, elementBytes(ValueKind.of(type))));
    }

    private static int elementBytes(ValueKind kind) {
        return switch (kind) {
            case BOOLEAN, BYTE -> 1;
            case SHORT -> 2;
            case INT, DATE, FLOAT -> 4;
            default -> 8;
        };
    }
}
