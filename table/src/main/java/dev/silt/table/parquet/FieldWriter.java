package dev.silt.table.parquet;

import dev.silt.core.schema.ValueKind;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Shreds the values of one field into Parquet's leaf columns, with their repetition and definition levels. */
abstract class FieldWriter {
    /** Takes from {@code leaves} the columns of this field, which come in the order of the schema. */
    static FieldWriter of(DataType type, Iterator<ColumnDescriptor> leaves, ColumnWriteStore store) {
        return new Builder(leaves, store).build(type, 0, 1);
    }

    /** @param parentLevel the definition level that a null here has */
    abstract void write(SpecializedGetters source, int ordinal, int repetition, int parentLevel);

    abstract void writeNull(int repetition, int definition);

    private record Builder(Iterator<ColumnDescriptor> leaves, ColumnWriteStore store) {
        FieldWriter build(DataType type, int depth, int level) {
            if (type instanceof StructType struct) {
                FieldWriter[] fields = new FieldWriter[struct.size()];
                Arrays.setAll(fields, i -> build(struct.fields()[i].dataType(), depth, level + 1));
                return new Group(ValueKind.STRUCT, depth, level, fields);
            }
            if (type instanceof ArrayType array) {
                return new Group(ValueKind.ARRAY, depth + 1, level, build(array.elementType(), depth + 1, level + 2));
            }
            if (type instanceof MapType map) {
                FieldWriter key = build(map.keyType(), depth + 1, level + 1);
                return new Group(ValueKind.MAP, depth + 1, level, key, build(map.valueType(), depth + 1, level + 2));
            }
            ColumnDescriptor column = leaves.next();
            return new Leaf(type, column, store.getColumnWriter(column));
        }
    }

    private static final class Group extends FieldWriter {
        private final ValueKind kind;
        private final int depth;
        private final int level;
        private final FieldWriter[] parts;

        Group(ValueKind kind, int depth, int level, FieldWriter... parts) {
            this.kind = kind;
            this.depth = depth;
            this.level = level;
            this.parts = parts;
        }

        @Override
        void write(SpecializedGetters source, int ordinal, int repetition, int parentLevel) {
            if (source.isNullAt(ordinal)) {
                writeNull(repetition, parentLevel);
            } else if (kind == ValueKind.STRUCT) {
                InternalRow struct = source.getStruct(ordinal, parts.length);
                for (int i = 0; i < parts.length; i++) {
                    parts[i].write(struct, i, repetition, level);
                }
            } else if (kind == ValueKind.ARRAY) {
                writeElements(parts[0], source.getArray(ordinal), repetition);
            } else {
                MapData map = source.getMap(ordinal);
                writeElements(parts[0], map.keyArray(), repetition);
                writeElements(parts[1], map.valueArray(), repetition);
            }
        }

        private void writeElements(FieldWriter element, ArrayData array, int repetition) {
            int count = array.numElements();
            if (count == 0) {
                element.writeNull(repetition, level);
            }
            for (int i = 0; i < count; i++) {
                element.write(array, i, i == 0 ? repetition : depth, level + 1);
            }
        }

        @Override
        void writeNull(int repetition, int definition) {
            for (FieldWriter part : parts) {
                part.writeNull(repetition, definition);
            }
        }
    }

    private static final class Leaf extends FieldWriter {
        private final ValueKind kind;
        private final ColumnWriter column;
        private final int level;
        private final int precision;
        private final int scale;
        private final byte[] longDecimal;

        Leaf(DataType type, ColumnDescriptor descriptor, ColumnWriter column) {
            this.kind = ValueKind.of(type);
            this.column = column;
            this.level = descriptor.getMaxDefinitionLevel();
            this.precision = type instanceof DecimalType decimal ? decimal.precision() : 0;
            this.scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
            this.longDecimal = new byte[descriptor.getPrimitiveType().getTypeLength()];
        }

        @Override
        void write(SpecializedGetters source, int ordinal, int repetition, int parentLevel) {
            if (source.isNullAt(ordinal)) {
                if (parentLevel == level) {
                    throw new IllegalArgumentException("A map has a null key");
                }
                column.writeNull(repetition, parentLevel);
                return;
            }
            switch (kind) {
                case BOOLEAN -> column.write(source.getBoolean(ordinal), repetition, level);
                case BYTE -> column.write(source.getByte(ordinal), repetition, level);
                case SHORT -> column.write(source.getShort(ordinal), repetition, level);
                case INT, DATE -> column.write(source.getInt(ordinal), repetition, level);
                case LONG, TIMESTAMP, TIMESTAMP_NTZ -> column.write(source.getLong(ordinal), repetition, level);
                case FLOAT -> column.write(source.getFloat(ordinal), repetition, level);
                case DOUBLE -> column.write(source.getDouble(ordinal), repetition, level);
                case DECIMAL -> writeDecimal(source.getDecimal(ordinal, precision, scale), repetition);
                case STRING -> column.write(view(source.getUTF8String(ordinal)), repetition, level);
                case BINARY -> column.write(Binary.fromReusedByteArray(source.getBinary(ordinal)), repetition, level);
                default -> throw new IllegalStateException(kind + " is not a leaf");
            }
        }

        @Override
        void writeNull(int repetition, int definition) {
            column.writeNull(repetition, definition);
        }

        private void writeDecimal(Decimal value, int repetition) {
            if (!value.changePrecision(precision, scale)) {
                throw new IllegalArgumentException(value + " does not fit DECIMAL(" + precision + "," + scale + ")");
            }
            if (precision <= 9) {
                column.write((int) value.toUnscaledLong(), repetition, level);
            } else if (precision <= 18) {
                column.write(value.toUnscaledLong(), repetition, level);
            } else {
                byte[] digits = value.toJavaBigDecimal().unscaledValue().toByteArray();
                int padding = longDecimal.length - digits.length;
                Arrays.fill(longDecimal, 0, padding, (byte) (digits[0] >> 7));
                System.arraycopy(digits, 0, longDecimal, padding, digits.length);
                column.write(Binary.fromReusedByteArray(longDecimal), repetition, level);
            }
        }

        private static Binary view(UTF8String text) {
            if (text.getBaseObject() instanceof byte[] bytes) {
                int offset = (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
                return Binary.fromReusedByteArray(bytes, offset, text.numBytes());
            }
            return Binary.fromReusedByteArray(text.getBytes());
        }
    }
}
