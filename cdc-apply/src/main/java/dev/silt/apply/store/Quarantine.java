package dev.silt.apply.store;

import dev.silt.apply.batch.Rejection;
import dev.silt.apply.codec.KeyCodec;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.error.UserError;
import dev.silt.table.keyed.Edit;
import dev.silt.table.keyed.IndexedRow;
import dev.silt.table.keyed.KeyedTable;
import dev.silt.table.keyed.RowIndexer;
import dev.silt.table.log.Commit;
import dev.silt.table.log.TableDefinition;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The table of a table's bad records. They are committed here before their cursor moves, and keyed by their position, so
 * one that is read again after a crash is kept once.
 */
public final class Quarantine implements RowIndexer, AutoCloseable {
    private static final StructType SCHEMA = new StructType()
            .add("flow", DataTypes.StringType)
            .add("topic", DataTypes.StringType)
            .add("partition", DataTypes.IntegerType)
            .add("offset", DataTypes.LongType)
            .add("timestamp", DataTypes.TimestampType)
            .add("key", DataTypes.BinaryType)
            .add("value", DataTypes.BinaryType)
            .add("reason", DataTypes.StringType)
            .add("quarantined_at", DataTypes.TimestampType);

    private final KeyedTable table;
    private final Clock clock;
    private final KeyCodec keys = new KeyCodec(SCHEMA, List.of("flow", "topic", "partition", "offset", "timestamp"));
    private boolean behind = true;

    public Quarantine(KeyedTable table, Clock clock) {
        this.table = table;
        this.clock = clock;
        table.index().adopt(table.snapshot().orElse(null), this);
    }

    /** Also creates the table, so that it can be queried before the first bad record. */
    public void keep(List<Rejection> rejections) {
        // One record makes two events if it changes a key.
        Map<byte[], InternalRow> byPosition = new TreeMap<>(Arrays::compareUnsigned);
        rejections.stream()
                .map(this::toRow)
                .forEach(row -> byPosition.put(index(row).key(), row));
        List<InternalRow> rows = List.copyOf(byPosition.values());
        retrying(() -> {
            List<IndexedRow> indexed = rows.stream().map(this::index).toList();
            List<byte @Nullable []> held =
                    table.index().getAll(indexed.stream().map(IndexedRow::key).toList());
            try (Edit edit = table.edit(SCHEMA, List.of())) {
                IntStream.range(0, rows.size()).filter(i -> held.get(i) == null).forEach(i -> {
                    edit.add(rows.get(i), true, indexed.get(i));
                    edit.endKey();
                });
                if (!edit.isEmpty() || table.snapshot().isEmpty()) {
                    Commit commit = new Commit("QUARANTINE");
                    edit.commit(
                            table.snapshot().isPresent()
                                    ? commit
                                    : commit.define(new TableDefinition(SCHEMA, List.of(), Map.of(), null)));
                }
            }
        });
    }

    public void empty() {
        if (table.snapshot().isPresent()) {
            retrying(() -> table.empty(new Commit("FULL REFRESH")));
            behind = true;
        }
    }

    public void upkeep(Consumer<KeyedTable> step) {
        retrying(() -> step.accept(table));
    }

    private void retrying(Runnable work) {
        Conflicts.retry(() -> behind = true, () -> {
            if (behind) {
                table.cancelUpkeep();
                table.snapshot().ifPresent(snapshot -> {
                    table.index().mirror(snapshot, this);
                    table.index().settle(snapshot);
                });
                behind = false;
            }
            work.run();
        });
    }

    private InternalRow toRow(Rejection rejection) {
        SourceRecord record = rejection.bad().record();
        return new GenericInternalRow(new Object[] {
            UTF8String.fromString(rejection.flow()),
            UTF8String.fromString(record.topic()),
            record.partition(),
            record.offset(),
            record.timestampMillis() * 1000,
            record.key(),
            record.value(),
            UTF8String.fromString(rejection.bad().reason()),
            clock.millis() * 1000
        });
    }

    @Override
    public String fingerprint() {
        return " quarantine 1";
    }

    @Override
    public StructType schema() {
        return SCHEMA;
    }

    @Override
    public IndexedRow index(InternalRow row) {
        byte[] key = keys.of(row);
        if (key == null) {
            throw new UserError("A row of " + table.folder().resolve("") + " has no position", "Delete that row.");
        }
        return new IndexedRow(key, new byte[IndexedRow.NUMBER_BYTES]);
    }

    @Override
    public void close() {
        table.close();
    }
}
