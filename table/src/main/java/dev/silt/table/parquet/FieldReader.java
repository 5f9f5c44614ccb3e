package dev.silt.table.parquet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Assembles the values of one field from a row group's leaf columns, in the type that the file stores. */
abstract class FieldReader {
    final DataType type;
    /** Any leaf below a field tells by its levels whether the field is null, empty or goes on. */
    final ColumnReader firstLeaf;

    private FieldReader(DataType type, ColumnReader firstLeaf) {
        this.type = type;
        this.firstLeaf = firstLeaf;
    }

    static FieldReader of(Type column, FileMetaData file, PageReadStore rowGroup) {
        return new Builder(file, rowGroup).build(column, new String[0]);
    }

    abstract @Nullable Object read();

    /** Passes the one entry that each leaf has for a null or empty ancestor. */
    abstract void skip();

    /** Passes a value that nobody needs. */
    void discard() {
        read();
    }

    private record Builder(FileMetaData file, PageReadStore rowGroup) {
        FieldReader build(Type field, String[] parent) {
            String[] path = append(parent, field);
            if (field.isPrimitive()) {
                ColumnDescriptor column = file.getSchema().getColumnDescription(path);
                ColumnReader reader =
                        new ColumnReaderImpl(column, rowGroup.getPageReader(column), new PrimitiveConverter() {}, null);
                return new Leaf(StoredValues.of(field.asPrimitiveType(), file.getKeyValueMetaData()), reader);
            }
            GroupType group = field.asGroupType();
            int level = file.getSchema().getMaxDefinitionLevel(path);
            if (!(group.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation)
                    && !(group.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation)) {
                FieldReader[] fields = parts(group, path);
                StructType struct = new StructType();
                for (int i = 0; i < fields.length; i++) {
                    struct = struct.add(group.getFieldName(i), fields[i].type);
                }
                return new Group(struct, level, 0, fields);
            }
            Type entry = group.getType(0);
            int depth = file.getSchema().getMaxRepetitionLevel(path) + 1;
            if (group.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation) {
                FieldReader[] pair = parts(entry.asGroupType(), append(path, entry));
                return new Group(new MapType(pair[0].type, pair[1].type, true), level, depth, pair);
            }
            FieldReader element =
                    isElement(entry) ? build(entry, path) : parts(entry.asGroupType(), append(path, entry))[0];
            return new Group(new ArrayType(element.type, true), level, depth, element);
        }

        private FieldReader[] parts(GroupType group, String[] path) {
            return group.getFields().stream().map(part -> build(part, path)).toArray(FieldReader[]::new);
        }

        /** In Parquet's older form of a list, the repeated field is the element and not a wrapper around it. */
        private static boolean isElement(Type entry) {
            return entry.isPrimitive()
                    || entry.asGroupType().getFieldCount() > 1
                    || entry.getName().equals("array");
        }

        private static String[] append(String[] parent, Type field) {
            String[] path = Arrays.copyOf(parent, parent.length + 1);
            path[parent.length] = field.getName();
            return path;
        }
    }

    private static final class Leaf extends FieldReader {
        private final Function<ColumnReader, Object> decoder;
        private final int level;

        Leaf(StoredValues values, ColumnReader column) {
            super(values.type(), column);
            this.decoder = values.decoder();
            this.level = column.getDescriptor().getMaxDefinitionLevel();
        }

        @Override
        @Nullable
        Object read() {
            Object value = firstLeaf.getCurrentDefinitionLevel() == level ? decoder.apply(firstLeaf) : null;
            firstLeaf.consume();
            return value;
        }

        @Override
        void skip() {
            firstLeaf.consume();
        }

        @Override
        void discard() {
            if (firstLeaf.getCurrentDefinitionLevel() == level) {
                firstLeaf.skip();
            }
            firstLeaf.consume();
        }
    }

    private static final class Group extends FieldReader {
        private final int level;
        private final int depth;
        private final FieldReader[] parts;

        Group(DataType type, int level, int depth, FieldReader... parts) {
            super(type, parts[0].firstLeaf);
            this.level = level;
            this.depth = depth;
            this.parts = parts;
        }

        @Override
        @Nullable
        Object read() {
            if (firstLeaf.getCurrentDefinitionLevel() < level) {
                skip();
                return null;
            }
            if (type instanceof StructType) {
                Object[] values = new Object[parts.length];
                for (int i = 0; i < values.length; i++) {
                    values[i] = parts[i].read();
                }
                return new GenericInternalRow(values);
            }
            GenericArrayData first = readElements(parts[0]);
            return type instanceof MapType ? new ArrayBasedMapData(first, readElements(parts[1])) : first;
        }

        private GenericArrayData readElements(FieldReader element) {
            List<@Nullable Object> values = new ArrayList<>();
            if (element.firstLeaf.getCurrentDefinitionLevel() == level) {
                element.skip();
            } else {
                do {
                    values.add(element.read());
                } while (element.firstLeaf.getCurrentRepetitionLevel() == depth);
            }
            return new GenericArrayData(values.toArray());
        }

        @Override
        void skip() {
            for (FieldReader part : parts) {
                part.skip();
            }
        }
    }
}
