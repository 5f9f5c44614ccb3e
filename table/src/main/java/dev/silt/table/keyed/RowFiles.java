package dev.silt.table.keyed;

import static java.util.Objects.requireNonNull;

import dev.silt.core.expression.PartitionValues;
import dev.silt.core.expression.Projection;
import dev.silt.core.expression.SqlExpression;
import dev.silt.core.schema.FieldNames;
import dev.silt.table.log.ColumnMapping;
import dev.silt.table.log.DataFile;
import dev.silt.table.log.Snapshot;
import dev.silt.table.parquet.RowFileReader;
import dev.silt.table.parquet.RowFileWriter;
import dev.silt.table.parquet.WrittenFile;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes and reads a table's rows as Parquet files, in which partition columns are left out. Its names are physical. */
final class RowFiles {
    private final TableFolder folder;
    private final Clock clock;
    private final StructType schema;
    private final List<String> partitionColumns;
    private final int[] partitionOrdinals;
    private final Projection pack;

    /** Where a row goes: to a folder, and within it to a partition unless it has no values. */
    record Destination(String folder, Map<String, @Nullable String> partitionValues) {
        static final Destination LEDGER = new Destination(Ledger.FOLDER + "/", Map.of());

        static Destination beside(DataFile file) {
            return Ledger.holds(file) ? LEDGER : new Destination("", file.partitionValues());
        }
    }

    RowFiles(TableFolder folder, Clock clock, StructType schema, List<String> partitionColumns) {
        this.folder = folder;
        this.clock = clock;
        this.schema = schema;
        this.pack = Projection.converting(schema, schema);
        this.partitionColumns = partitionColumns;
        this.partitionOrdinals = partitionColumns.stream()
                .mapToInt(name -> FieldNames.indexOf(schema, name))
                .toArray();
    }

    /** For columns by their logical names. */
    static RowFiles of(
            TableFolder folder,
            Clock clock,
            @Nullable Snapshot table,
            StructType schema,
            List<String> partitionColumns) {
        StructType physical = ColumnMapping.physical(table, schema);
        return new RowFiles(
                folder,
                clock,
                physical,
                partitionColumns.stream()
                        .map(column -> physical.fields()[FieldNames.indexOf(schema, column)].name())
                        .toList());
    }

    /** The result is overwritten by the next call. */
    UnsafeRow pack(InternalRow row) {
        return pack.apply(row);
    }

    /** The same files with a last column that says what kind of change each row is. */
    RowFiles ofChanges() {
        return new RowFiles(folder, clock, schema.add(ChangeType.COLUMN, DataTypes.StringType), partitionColumns);
    }

    Map<String, @Nullable String> partitionOf(InternalRow row) {
        if (partitionOrdinals.length == 0) {
            return Map.of();
        }
        Map<String, @Nullable String> values = new HashMap<>();
        for (int i = 0; i < partitionOrdinals.length; i++) {
            values.put(
                    partitionColumns.get(i),
                    PartitionValues.text(row, partitionOrdinals[i], schema.fields()[partitionOrdinals[i]].dataType()));
        }
        return values;
    }

    DataFile write(Destination destination, Consumer<Consumer<InternalRow>> rows) {
        Map<String, @Nullable String> partition = destination.partitionValues();
        List<@Nullable String> values = new ArrayList<>();
        partitionColumns.forEach(column -> values.add(partition.get(column)));
        String path =
                destination.folder() + (partition.isEmpty() ? "" : PartitionValues.folder(partitionColumns, values))
                        + "part-" + UUID.randomUUID() + ".parquet";
        int[] ordinals = IntStream.range(0, schema.length())
                .filter(i -> !partition.containsKey(schema.fields()[i].name()))
                .toArray();
        StructType stored = new StructType(
                Arrays.stream(ordinals).mapToObj(i -> schema.fields()[i]).toArray(StructField[]::new));
        try (RowFileWriter writer = new RowFileWriter(folder.create(path), stored, ordinals)) {
            rows.accept(writer::write);
            WrittenFile written = writer.finish();
            return new DataFile(path, partition, written.size(), clock.millis(), written.records(), written.stats());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Passes each live row, which is valid only during the call, with its number. */
    void read(StoredFile stored, ObjLongConsumer<InternalRow> action) {
        UnaryOperator<InternalRow> complete = withPartition(stored.file().partitionValues());
        LongSupplier numbers = stored.numbers().inOrder();
        try (RowFileReader reader = RowFileReader.open(folder.resolve(stored.path()), schema)) {
            for (int position = 0; position < stored.file().records(); position++) {
                long number = numbers.getAsLong();
                if (stored.deleted().contains(position)) {
                    reader.skip();
                } else {
                    action.accept(complete.apply(requireNonNull(reader.next())), number);
                }
            }
        }
    }

    private UnaryOperator<InternalRow> withPartition(Map<String, @Nullable String> partition) {
        if (partition.isEmpty()) {
            return row -> row;
        }
        GenericInternalRow values = new GenericInternalRow(schema.length());
        StructType both = new StructType(Stream.of(schema.fields(), schema.fields())
                .flatMap(Arrays::stream)
                .toArray(StructField[]::new));
        List<SqlExpression> columns = new ArrayList<>();
        for (int i = 0; i < schema.length(); i++) {
            StructField field = schema.fields()[i];
            values.update(i, PartitionValues.parse(partition.get(field.name()), field.dataType()));
            columns.add(SqlExpression.column(both, partition.containsKey(field.name()) ? schema.length() + i : i));
        }
        Projection projection = Projection.of(columns);
        JoinedRow joined = new JoinedRow();
        return row -> projection.apply(joined.apply(row, values));
    }
}
